/* Which run this vmon belongs to. Under a launcher, every rank's vmon must come to the same answer
 * without talking to the others. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 run_id;
    int rank; /* -1 unless a launcher started this vmon. */
} Job;

Job job_identify(void);

/* A name that is new, and the same for all ranks. */
char *job_default_folder(const Job *job, const char *program);

/* Of many ranks, only one should talk. */
static inline gboolean job_speaks(const Job *job)
{
    return job->rank <= 0;
}
