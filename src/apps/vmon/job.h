/* Which run this vmon belongs to. Under a launcher, every rank's vmon must come to the same answer
 * without talking to the others. help/reference/launchers.md gives the rules. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 run_id;
    int rank;           /* -1 unless a launcher started this vmon. */
    guint rank_count;   /* 0 if it is not known. */
    gboolean is_shared; /* Other vmons may have the same run id. */
} Job;

/* Gives the first run of its launch. */
Job job_identify(void);

/* Goes on to the launch's next run, for a rank that has taken part in this one already. */
void job_next_run(Job *job);

/* A name that is new, and the same for all ranks. */
char *job_default_folder(const Job *job, const char *program);

/* Of many ranks, only one should talk. */
static inline gboolean job_speaks(const Job *job)
{
    return job->rank <= 0;
}
