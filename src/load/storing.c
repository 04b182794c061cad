#include "load/storing.h"

#include "format/run_layout.h"
#include "import/vprof/names_file.h"
#include "model/draft.h"
#include "model/order.h"
#include "query/costs.h"

enum {
    MOST_SOURCE_BYTES = 16 * 1024 * 1024,
};

#define SMALLEST_HOT_SHARE 0.001

typedef struct {
    const char *path;
    double share;
} HotFile;

static void count_file(GHashTable *shares, const char *path, double share)
{
    double *sum = g_hash_table_lookup(shares, path);
    if (sum == NULL) {
        sum = g_new0(double, 1);
        g_hash_table_insert(shares, (gpointer)path, sum);
    }
    *sum += share;
}

/* A file counts for its own lines and for what they call, so that main() is stored too. */
static void count_metric(GHashTable *shares, const Query *query)
{
    const Code *code = query->code;
    g_autofree Cost *inclusive = query_sum_inclusive(query);
    g_autofree guint64 *by_frame = g_new0(guint64, code->frames->len);
    for (StackId id = 0; id < code->stacks->len; id++)
        by_frame[code_stack(code, id)->frame] += inclusive[id].weight;

    for (FrameId id = 0; id < code->frames->len; id++) {
        for (guint depth = 0; depth < code_site_count(code, id); depth++) {
            const char *path = code_site(code, id, depth)->file;
            if (path != NULL && by_frame[id] > 0)
                count_file(shares, path, query_share(query, (Cost){by_frame[id]}));
        }
    }
}

static int compare_hot_files(gconstpointer first, gconstpointer second)
{
    const HotFile *a = first;
    const HotFile *b = second;
    return a->share != b->share ? ORDER_DESCENDING(a->share, b->share) : strcmp(a->path, b->path);
}

static GArray *list_hot_files(const Profile *profile)
{
    g_autoptr(GHashTable) shares = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(Query) whole = query_new_of_whole(profile);

    /* What the recording's patterns hide can be asked for again, so an empty list overrides them.
     */
    g_autoptr(Filter) everything = filter_new();
    everything->excluded = g_strdup("");

    for (guint i = 0; i < profile->metrics->len; i++) {
        g_autoptr(Query) query = query_new_like(whole, profile_metric(profile, i), everything);
        count_metric(shares, query);
    }

    GArray *files = g_array_new(FALSE, FALSE, sizeof(HotFile));
    GHashTableIter iterator;
    gpointer path = NULL;
    gpointer share = NULL;
    for (g_hash_table_iter_init(&iterator, shares);
         g_hash_table_iter_next(&iterator, &path, &share);) {
        if (*(double *)share >= SMALLEST_HOT_SHARE)
            g_array_append_vals(files, &(HotFile){path, *(double *)share}, 1);
    }
    g_array_sort(files, compare_hot_files);
    return files;
}

guint storing_add_hot_sources(GByteArray *file, const Profile *profile, GPtrArray *originals)
{
    g_autoptr(GArray) hot = list_hot_files(profile);
    gsize room = MOST_SOURCE_BYTES;
    guint count = 0;

    for (guint i = 0; i < hot->len; i++) {
        const char *path = g_array_index(hot, HotFile, i).path;
        const SourceFile *source = sources_read(profile->sources, path);
        if (source->state != SOURCE_MISSING && g_bytes_get_size(source->bytes) <= room) {
            names_file_add_source(file, path, source);
            room -= g_bytes_get_size(source->bytes);
            sources_list_originals(profile->sources, source, originals);
            count++;
        }
    }
    return count;
}

gboolean storing_write(const GByteArray *file, const GPtrArray *folders, const GPtrArray *originals,
                       GError **error)
{
    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *path = g_build_filename(folders->pdata[i], RUN_NAMES_FILE, NULL);
        if (!draft_save(path, DRAFT_OWN_FILE, originals, file->data, file->len, error))
            return FALSE;
    }
    return TRUE;
}
