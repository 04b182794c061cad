#include "apps/vprof/background.h"

struct BackgroundJob {
    const BackgroundKind *kind; /* NULL for a release. */
    GDestroyNotify release;
    gpointer input;
    gpointer owner;
    BackgroundJob **slot; /* NULL once cancelled. The worker reads it too. */
    gpointer result;
    GError *error;
};

static guint unfinished_count;

static gboolean finish(gpointer data)
{
    g_autofree BackgroundJob *job = data;
    const BackgroundKind *kind = job->kind;

    if (job->slot != NULL) {
        *job->slot = NULL;
        kind->done(job->owner, job->result, job->error);
    } else if (job->result != NULL && kind->free_result != NULL) {
        kind->free_result(job->result);
    }

    if (kind != NULL && kind->free_input != NULL)
        kind->free_input(job->input);
    g_clear_error(&job->error);
    unfinished_count--;
    return G_SOURCE_REMOVE;
}

static void work(gpointer data, gpointer unused)
{
    BackgroundJob *job = data;

    if (job->kind == NULL)
        job->release(job->input);
    else if (g_atomic_pointer_get(&job->slot) != NULL)
        job->result = job->kind->work(job->input, &job->error);
    g_idle_add(finish, job);
}

static BackgroundJob *enqueue(BackgroundJob fields)
{
    static GThreadPool *worker;
    if (worker == NULL)
        worker = g_thread_pool_new(work, NULL, 1, TRUE, NULL);

    BackgroundJob *job = g_memdup2(&fields, sizeof fields);
    unfinished_count++;
    g_thread_pool_push(worker, job, NULL);
    return job;
}

void background_start(BackgroundJob **slot, const BackgroundKind *kind, gpointer input,
                      gpointer owner)
{
    background_cancel(slot);
    *slot = enqueue((BackgroundJob){.kind = kind, .input = input, .owner = owner, .slot = slot});
}

void background_cancel(BackgroundJob **slot)
{
    if (*slot != NULL)
        g_atomic_pointer_set(&(*slot)->slot, NULL);
    *slot = NULL;
}

void background_release(gpointer data, GDestroyNotify free_data)
{
    enqueue((BackgroundJob){.release = free_data, .input = data});
}

gboolean background_is_idle(void)
{
    return unfinished_count == 0;
}
