/* What must be known of a run before it is set beside another. */
#pragma once

#include "query/query.h"

/* A run's elapsed time, and what it would have been had the machine been idle.
 * help/reference/comparing.md gives the method. */
typedef struct {
    double seconds;
    double with_free_cpus;
    double uncertainty;   /* Of the second. */
    double ready_seconds; /* For which its threads, all together, waited for a CPU. */
    double ready_share;   /* Of their time. */
    double spin_seconds;  /* CPU time in MPI and in OpenMP's runtime. */

    /* Where threads take turns, the data may give only a range, from `with_free_cpus` to this.
     * Otherwise the two are equal. */
    double with_free_cpus_at_most;
    double lock_seconds;   /* The work under one lock took at least so long. */
    double turn_seconds;   /* The longest that a thread waited at locks and conditions. */
    double serial_seconds; /* All the threads' work, if they did it one after the other. */
} Elapsed;

/* For an estimate that leaves out the waits for other threads: the upper end of its range, or the
 * estimate itself if that range is narrow. */
double elapsed_at_most(const Elapsed *elapsed, double estimate);

/* Whether waiting for a CPU has slowed the run enough to matter. */
gboolean elapsed_was_busy(const Elapsed *elapsed);

static inline gboolean elapsed_is_range(const Elapsed *elapsed)
{
    return elapsed->with_free_cpus_at_most > elapsed->with_free_cpus;
}

/* The query must have a budget. For a part of the stacks or threads, or a run that is measured only
 * in part, it is the longest time of a thread. */
const Elapsed *query_elapsed(const Query *query);

/* Summed over its hosts; 0 if the files do not say. */
guint profile_count_cpus(const Profile *profile);

/* Why the run is not a whole one, as "solver (rank 3) was killed by signal 11"; or NULL. An ending
 * that may be routine, as a child's SIGTERM or any exit status, counts only if `usual`, which may
 * be NULL, does not have it too. */
char *profile_describe_failure(const Profile *profile, const Profile *usual);
