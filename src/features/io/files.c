#include "features/io/files.h"

#include "model/order.h"

#include <math.h>

static double beyond(const Process *process, Gauge gauge, double attributed)
{
    return fmax(process_count_at(process, gauge, INFINITY) - attributed, 0);
}

static void add_process(Files *files, GHashTable *uses, const Process *process)
{
    GHashTableIter iterator;
    gpointer use = NULL;
    FileUse own = {0};

    g_hash_table_iter_init(&iterator, process->files);
    while (g_hash_table_iter_next(&iterator, NULL, &use)) {
        file_uses_add(uses, use);
        file_use_add(&own, use);
    }

    FileUse remainder = {
        .reading = {beyond(process, GAUGE_BYTES_READ, own.reading.bytes),
                    beyond(process, GAUGE_READ_CALLS, own.reading.calls)},
        .writing = {beyond(process, GAUGE_BYTES_WRITTEN, own.writing.bytes),
                    beyond(process, GAUGE_WRITE_CALLS, own.writing.calls)},
    };
    file_use_add(&files->total, &own);
    file_use_add(&files->remainder, &remainder);
}

static int compare_uses(gconstpointer first, gconstpointer second)
{
    int order = ORDER_DESCENDING(file_use_seconds(first), file_use_seconds(second));
    return order != 0 ? order
                      : strcmp(((const FileUse *)first)->path, ((const FileUse *)second)->path);
}

static Files *files_new(const Query *query)
{
    Files *files = g_new0(Files, 1);
    g_autoptr(GHashTable) uses = file_uses_new();
    for (guint i = 0; i < query->processes->len; i++) {
        if (query_process(query, i)->files != NULL)
            add_process(files, uses, query_process(query, i));
    }

    GHashTableIter iterator;
    gpointer use = NULL;
    files->uses = g_array_new(FALSE, FALSE, sizeof(FileUse));
    g_hash_table_iter_init(&iterator, uses);
    while (g_hash_table_iter_next(&iterator, NULL, &use))
        g_array_append_vals(files->uses, use, 1);
    g_array_sort(files->uses, compare_uses);
    return files;
}

static void files_free(Files *files)
{
    g_array_unref(files->uses);
    g_free(files);
}

QUERY_DEFINE_CACHED(const Files *, query_files, files_new, files_free)
