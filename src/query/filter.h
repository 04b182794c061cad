/* Which part of a run is looked at. */
#pragma once

#include "model/profile.h"

typedef struct {
    guint32 first;
    guint32 last;
} NumberRange;

/* The arrays hold NumberRanges; an empty one keeps everything. */
typedef struct {
    char *metric;   /* NULL for the first. */
    char *within;   /* Keep only what ran under a function of this name, or NULL. */
    char *included; /* Lists of patterns, or NULL: see routine_patterns.h. */
    char *excluded;
    gboolean shows_runtime; /* The runtimes' own frames are not folded away. */
    gboolean only_own_code; /* All other code is charged to the user's line that called it. */
    GArray *ranks;
    GArray *pids;
    GArray *threads;
    double from; /* Seconds since the run started. */
    double to;
} Filter;

/* Keeps everything. */
Filter *filter_new(void);
Filter *filter_copy(const Filter *filter);
void filter_free(Filter *filter);

gboolean filter_keeps_process(const Filter *filter, const Process *process);
gboolean filter_keeps_thread(const Filter *filter, const Thread *thread);

/* A tally holds what came before its time, which counts from its process's start. */
gboolean filter_keeps_tally(const Filter *filter, const Process *process, double time);
gboolean filter_limits_time(const Filter *filter);
gboolean filter_has_patterns(const Filter *filter);

/* By patterns, or by keeping only the user's own code. */
gboolean filter_hides_routines(const Filter *filter);

/* Whether both make the same stacks of those that were recorded. */
gboolean filter_rewrites_alike(const Filter *first, const Filter *second);

/* "solver::step" also names "solver::step(int)". */
gboolean filter_names_function(const Filter *filter, const Function *function);

/* In words, or NULL if it keeps everything. */
char *filter_describe(const Filter *filter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Filter, filter_free)
