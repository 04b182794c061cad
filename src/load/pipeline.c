#include "load/pipeline.h"

#include <pthread.h>

enum {
    MOST_THREADS = 16, /* A login node has hundreds of cores, and they are not all ours. */
    TASKS_AHEAD_PER_THREAD = 4,
};

typedef struct {
    const Pipeline *pipeline;
    guint tasks_ahead;

    GMutex mutex; /* For the rest. */
    GCond has_changed;
    gpointer *results;
    guint started;
    guint collected;
    gboolean is_stopped;
} Run;

static void *work_until_done(void *data)
{
    Run *run = data;

    g_mutex_lock(&run->mutex);
    while (!run->is_stopped && run->started < run->pipeline->count) {
        if (run->started >= run->collected + run->tasks_ahead) {
            g_cond_wait(&run->has_changed, &run->mutex);
            continue;
        }

        guint index = run->started++;
        g_mutex_unlock(&run->mutex);
        gpointer result = run->pipeline->work(index, run->pipeline->data);
        g_mutex_lock(&run->mutex);
        run->results[index] = result;
        g_cond_broadcast(&run->has_changed);
    }
    g_mutex_unlock(&run->mutex);
    return NULL;
}

/* Not GLib's threads, whose stacks are a mere 2 MiB after the "ulimit -s unlimited" that is
 * customary on clusters. Returns how many have started. */
static guint start_threads(Run *run, pthread_t *threads, guint wanted)
{
    pthread_attr_t attributes;
    guint count = 0;

    pthread_attr_init(&attributes);
    if (run->pipeline->stack_size > 0)
        pthread_attr_setstacksize(&attributes, run->pipeline->stack_size);
    while (count < wanted &&
           pthread_create(&threads[count], &attributes, work_until_done, run) == 0)
        count++;
    pthread_attr_destroy(&attributes);
    return count;
}

static gpointer take_result(Run *run, guint index)
{
    g_mutex_lock(&run->mutex);
    while (run->results[index] == NULL)
        g_cond_wait(&run->has_changed, &run->mutex);
    gpointer result = g_steal_pointer(&run->results[index]);
    run->collected++;
    g_cond_broadcast(&run->has_changed);
    g_mutex_unlock(&run->mutex);
    return result;
}

static void discard(const Pipeline *pipeline, gpointer result)
{
    if (pipeline->free_result != NULL)
        pipeline->free_result(result);
}

static void stop(Run *run, const pthread_t *threads, guint count)
{
    g_mutex_lock(&run->mutex);
    run->is_stopped = TRUE;
    g_cond_broadcast(&run->has_changed);
    g_mutex_unlock(&run->mutex);

    for (guint i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    for (guint index = run->collected; index < run->started; index++)
        discard(run->pipeline, run->results[index]);
}

gboolean pipeline_run(const Pipeline *pipeline)
{
    guint wanted = MIN(MIN(g_get_num_processors(), MOST_THREADS), pipeline->count);
    g_autofree gpointer *results = g_new0(gpointer, pipeline->count);
    Run run = {pipeline, wanted * TASKS_AHEAD_PER_THREAD, .results = results};
    g_mutex_init(&run.mutex);
    g_cond_init(&run.has_changed);

    pthread_t threads[MOST_THREADS];
    guint thread_count = start_threads(&run, threads, wanted);
    gboolean goes_on = TRUE;

    for (guint index = 0; goes_on && index < pipeline->count; index++) {
        gpointer result =
            thread_count > 0 ? take_result(&run, index) : pipeline->work(index, pipeline->data);
        goes_on = pipeline->collect == NULL || pipeline->collect(index, result, pipeline->data);
        discard(pipeline, result);
    }

    stop(&run, threads, thread_count);
    g_cond_clear(&run.has_changed);
    g_mutex_clear(&run.mutex);
    return goes_on;
}
