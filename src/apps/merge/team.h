/* The processes that merge a run together: those of mpirun, or else this one alone. Every member
 * must make the same calls in the same order. */
#pragma once

#include <glib.h>

typedef struct {
    guint rank;
    guint size;
} Team;

/* A size of 0 means that this process has no part in the work. */
Team team_join(void);
void team_leave(Team team);

guint64 team_sum(Team team, guint64 own);

/* Calls `take` on rank 0 for the parts of every member, by rank. `parts` holds GBytes. */
void team_collect(Team team, const GPtrArray *parts, void (*take)(GBytes *part, gpointer data),
                  gpointer data);
