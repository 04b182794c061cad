#include "load/bundling.h"

#include "import/procmon/procmon_reader.h"
#include "import/vprof/capture_reader.h"
#include "load/contents.h"
#include "load/pipeline.h"

#include <math.h>

#define DETAIL_VARIABLE "VPROF_DETAIL_MIB"
#define MIB (1024.0 * 1024.0)

enum {
    /* Some 25 million samples, and 300,000 readings. */
    USUAL_DETAIL_MIB = 160,
    SAMPLE_BYTES_PER_READING_BYTE = 4,

    /* Each batch spells out the run's stacks again, so a larger run gets larger batches, while
     * there are still enough of them for every thread. */
    WANTED_BATCHES = 16,
    SMALL_BATCH_FILES = 256,
    SMALL_BATCH_BYTES = 16 * 1024 * 1024,
    MOST_BYTES_IN_BATCH = 128 * 1024 * 1024,

    /* A GByteArray holds 4 GiB, and condensing can make a file a little larger. */
    LARGEST_FILE = G_MAXINT32 - MOST_BYTES_IN_BATCH,
};

typedef struct {
    const DataFile *files;
    const GArray *ends; /* Of the batches. */
    Detail detail;
    gboolean (*take)(const Batch *batch, gpointer data);
    gpointer data;
} Bundling;

RunSize bundling_measure(const GArray *data_files)
{
    RunSize size = {0};
    for (guint i = 0; i < data_files->len; i++) {
        const DataFile *file = &g_array_index(data_files, DataFile, i);
        size.samples += file->format == &capture_format ? file->size : 0;
        size.readings += file->format == &procmon_format ? file->size : 0;
    }
    return size;
}

Detail bundling_detail(RunSize size)
{
    const char *setting = g_getenv(DETAIL_VARIABLE);
    double wanted = setting != NULL ? g_ascii_strtod(setting, NULL) : 0;
    double room = (wanted > 0 ? wanted : USUAL_DETAIL_MIB) * MIB;

    return (Detail){
        .samples = fmin(room / (double)MAX(size.samples, 1), 1),
        .readings = fmin(room / SAMPLE_BYTES_PER_READING_BYTE / (double)MAX(size.readings, 1), 1),
    };
}

gboolean bundling_takes(const DataFile *file)
{
    return !file->format->is_foreign && !file->format->opens_file_itself &&
           file->size <= LARGEST_FILE;
}

static GArray *divide(const DataFile *files, guint count)
{
    GArray *ends = g_array_new(FALSE, FALSE, sizeof(guint));
    guint start = 0;
    guint64 bytes = 0;
    guint64 all_bytes = 0;

    for (guint i = 0; i < count; i++)
        all_bytes += files[i].size;
    guint most_files = MAX(count / WANTED_BATCHES, SMALL_BATCH_FILES);
    guint64 most_bytes = CLAMP(all_bytes / WANTED_BATCHES, SMALL_BATCH_BYTES, MOST_BYTES_IN_BATCH);

    for (guint end = 1; end <= count; end++) {
        bytes += files[end - 1].size;
        if (end == count || end - start == most_files || bytes >= most_bytes) {
            g_array_append_val(ends, end);
            start = end;
            bytes = 0;
        }
    }
    return ends;
}

static gpointer make_batch(guint index, gpointer data)
{
    const Bundling *bundling = data;
    Bundle *bundle = bundle_new(bundling->detail);
    Batch *batch = g_new(Batch, 1);
    batch->failures = g_ptr_array_new_with_free_func(g_free);
    batch->end = g_array_index(bundling->ends, guint, index);

    for (guint i = index > 0 ? g_array_index(bundling->ends, guint, index - 1) : 0; i < batch->end;
         i++) {
        const DataFile *file = &bundling->files[i];
        g_autoptr(GError) error = NULL;
        gsize size = 0;
        g_autofree char *bytes = contents_read(file->path, file->format, &size, &error);

        if (bytes != NULL)
            bundle_add(bundle, file->format, &(Input){file->path, bytes, MIN(size, LARGEST_FILE)});
        else
            g_ptr_array_add(batch->failures, g_strdup(error->message));
    }
    batch->records = bundle_finish(bundle);
    return batch;
}

static gboolean hand_over(guint index, gpointer batch, gpointer data)
{
    const Bundling *bundling = data;
    return bundling->take(batch, bundling->data);
}

static void batch_free(gpointer data)
{
    Batch *batch = data;
    g_byte_array_unref(batch->records);
    g_ptr_array_unref(batch->failures);
    g_free(batch);
}

gboolean bundling_run(const DataFile *files, guint count, Detail detail,
                      gboolean (*take)(const Batch *batch, gpointer data), gpointer data)
{
    g_autoptr(GArray) ends = divide(files, count);
    Bundling bundling = {files, ends, detail, take, data};
    return pipeline_run(&(Pipeline){ends->len, make_batch, hand_over, batch_free, &bundling});
}
