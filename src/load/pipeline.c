#include "load/pipeline.h"

enum {
    MOST_THREADS = 16, /* A login node has hundreds of cores, and they are not all ours. */
    TASKS_AHEAD_PER_THREAD = 4,
};

typedef struct {
    const Pipeline *pipeline;
    GMutex mutex;
    GCond has_result;
    gpointer *results;
} Run;

/* A task is its index plus one, since a pool takes no NULL. */
static void do_task(gpointer task, gpointer data)
{
    Run *run = data;
    guint index = GPOINTER_TO_UINT(task) - 1;
    gpointer result = run->pipeline->work(index, run->pipeline->data);

    g_mutex_lock(&run->mutex);
    run->results[index] = result;
    g_cond_signal(&run->has_result);
    g_mutex_unlock(&run->mutex);
}

static gpointer take_result(Run *run, guint index)
{
    g_mutex_lock(&run->mutex);
    while (run->results[index] == NULL)
        g_cond_wait(&run->has_result, &run->mutex);
    gpointer result = g_steal_pointer(&run->results[index]);
    g_mutex_unlock(&run->mutex);
    return result;
}

/* NULL if the caller's thread is to do the work. */
static GThreadPool *start_threads(Run *run, guint count)
{
    g_autoptr(GError) error = NULL;
    GThreadPool *pool =
        count > 1 ? g_thread_pool_new(do_task, run, (int)count, TRUE, &error) : NULL;
    if (pool == NULL || error == NULL)
        return pool;

    g_thread_pool_free(pool, TRUE, TRUE);
    return NULL;
}

gboolean pipeline_run(const Pipeline *pipeline)
{
    guint thread_count = MIN(MIN(g_get_num_processors(), MOST_THREADS), pipeline->count);
    g_autofree gpointer *results = g_new0(gpointer, pipeline->count);
    Run run = {.pipeline = pipeline, .results = results};
    g_mutex_init(&run.mutex);
    g_cond_init(&run.has_result);

    GThreadPool *pool = start_threads(&run, thread_count);
    gboolean goes_on = TRUE;
    guint started = 0;

    for (guint index = 0; goes_on && index < pipeline->count; index++) {
        guint horizon = MIN(index + thread_count * TASKS_AHEAD_PER_THREAD, pipeline->count);
        while (pool != NULL && started < horizon)
            g_thread_pool_push(pool, GUINT_TO_POINTER(++started), NULL);

        gpointer result =
            pool != NULL ? take_result(&run, index) : pipeline->work(index, pipeline->data);
        goes_on = pipeline->collect(index, result, pipeline->data);
        pipeline->free_result(result);
    }

    if (pool != NULL)
        g_thread_pool_free(pool, TRUE, TRUE);
    for (guint index = 0; index < started; index++)
        g_clear_pointer(&results[index], pipeline->free_result);
    g_cond_clear(&run.has_result);
    g_mutex_clear(&run.mutex);
    return goes_on;
}
