#include "apps/merge/share.h"

#include "format/run_layout.h"
#include "import/vprof/names_file.h"
#include "load/probe.h"
#include "model/error.h"

#include <errno.h>
#include <glib/gi18n.h>

typedef struct {
    Share *share;
    guint first;
    GPtrArray *bundles;
    const Progress *progress;
} Collector;

static GPtrArray *list_folders(char **folders, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);

    for (; *folders != NULL; folders++) {
        GPtrArray *paths = probe_list_folder(*folders);
        if (paths == NULL) {
            vprof_fail(error, VPROF_ERROR_INPUT, "%s: %s", *folders, g_strerror(errno));
            return NULL;
        }
        g_ptr_array_extend_and_steal(all, paths);
    }
    return g_steal_pointer(&all);
}

static void drop_what_cannot_be_merged(Share *share)
{
    GArray *files = share->inputs->data_files;

    for (guint i = files->len; i-- > 0;) {
        const DataFile *file = &g_array_index(files, DataFile, i);
        if (bundling_takes(file))
            continue;

        if (!file->format->is_foreign || run_is_recorded_file(text_base_name(file->path)))
            profile_warn(share->profile, "unusable-input",
                         _("%s: left out: only VProf's own files of less than 2 GiB are merged"),
                         file->path);
        g_array_remove_index(files, i);
    }
}

/* Ranks' samples and their procmon files lie in two blocks of the list, so the list is dealt out
 * like cards; a member with one part of it would get all of the heavy files or none. */
Share *share_new(Team team, char **folders, GError **error)
{
    g_autoptr(GPtrArray) paths = list_folders(folders, error);
    if (paths == NULL)
        return NULL;

    g_autoptr(GPtrArray) own = g_ptr_array_new();
    for (guint i = team.rank; i < paths->len; i += team.size)
        g_ptr_array_add(own, paths->pdata[i]);

    Share *share = g_new0(Share, 1);
    share->profile = profile_new();
    share->inputs = inputs_new(share->profile);
    inputs_add_if_present(share->inputs, (const char *const *)own->pdata, own->len);
    drop_what_cannot_be_merged(share);
    share->capture_count = inputs_sort(share->inputs);
    return share;
}

void share_free(Share *share)
{
    inputs_free(share->inputs);
    profile_free(share->profile);
    g_free(share);
}

static GPtrArray *new_parts(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
}

static gboolean keep_batch(const Batch *batch, gpointer data)
{
    Collector *collector = data;
    Share *share = collector->share;

    for (guint i = 0; i < batch->failures->len; i++)
        profile_warn(share->profile, "unusable-input", "%s", (char *)batch->failures->pdata[i]);
    g_ptr_array_add(collector->bundles,
                    g_byte_array_free_to_bytes(merged_file_bundle(batch->records)));
    return progress_update(collector->progress,
                           (double)(collector->first + batch->end) / share->inputs->data_files->len,
                           _("Merging"), NULL);
}

GPtrArray *share_bundle(Share *share, guint first, guint end, Detail detail,
                        const Progress *progress)
{
    Collector collector = {share, first, new_parts(), progress};
    if (first < end)
        bundling_run(&g_array_index(share->inputs->data_files, DataFile, first), end - first,
                     detail, keep_batch, &collector);
    return collector.bundles;
}

GPtrArray *share_list_left_out(const Share *share)
{
    GPtrArray *parts = new_parts();
    for (guint i = 0; i < share->profile->warnings->len; i++) {
        GByteArray *part = merged_file_left_out(profile_warning(share->profile, i)->text);
        g_ptr_array_add(parts, g_byte_array_free_to_bytes(part));
    }
    return parts;
}

GPtrArray *share_list_names(const Share *share)
{
    GPtrArray *paths = new_parts();
    for (guint i = 0; i < share->inputs->data_files->len; i++) {
        const DataFile *file = &g_array_index(share->inputs->data_files, DataFile, i);
        if (file->format == &names_format)
            g_ptr_array_add(paths, g_bytes_new(file->path, strlen(file->path) + 1));
    }
    return paths;
}
