#include "load/storing.h"

#include "analysis/costs.h"
#include "capture/run_layout.h"
#include "formats/names_file.h"
#include "model/draft.h"
#include "model/order.h"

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
static void count_event(GHashTable *shares, const Profile *profile, EventId event)
{
    const Code *code = profile->code;
    g_autoptr(Filter) everything = filter_new();
    g_autoptr(Costs) costs = costs_new(profile, everything, event);
    g_autofree guint64 *by_location = g_new0(guint64, code->locations->len);

    for (StackId id = code->stacks->len; id-- > 0;) {
        const Stack *stack = code_stack(code, id);
        by_location[stack->location] += costs->by_stack[id].weight;
        if (stack->parent != NO_ID)
            cost_add(&costs->by_stack[stack->parent], costs->by_stack[id]);
    }

    for (LocationId id = 0; id < code->locations->len; id++) {
        for (guint depth = 0; depth < code_location(code, id)->site_count; depth++) {
            const char *path = code_site(code, id, depth)->file;
            if (path != NULL && by_location[id] > 0)
                count_file(shares, path, (double)by_location[id] / (double)costs->total.weight);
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
    for (EventId event = 0; event < profile->events->len; event++)
        count_event(shares, profile, event);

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
