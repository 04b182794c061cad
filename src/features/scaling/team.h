/* Finds the workers among the threads of one rank, or of a run without ranks. */
#pragma once

#include "features/scaling/thread_times.h"

typedef struct {
    GPtrArray *working;       /* ThreadTimes. Progress threads and shells are none. */
    const ThreadTime *leader; /* The one of them that lives longest, or NULL. */
    guint size;               /* How many work side by side. At least 1. */
    double seconds;           /* From its first process's start to the end of its last. */
    IdMap *shared_work;       /* What any but the leader has run. */
} Team;

Team team_find(const GArray *threads);
void team_clear(Team *team);

/* Whether this is code that the leader runs and no other thread does. */
gboolean team_is_serial(const Team *team, const ThreadTime *thread, const StackTime *time);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Team, team_clear)
