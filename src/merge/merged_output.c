#include "merge/merged_output.h"

#include "capture/run_layout.h"
#include "formats/bundle.h"
#include "formats/names_file.h"
#include "load/load.h"
#include "load/probe.h"
#include "model/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

struct MergedOutput {
    char *path;
    char *draft_path; /* NULL once there is no draft. */
    FILE *draft;
    int cause; /* Of the first failure. */
};

static gboolean fail_because(const char *path, int cause, GError **error)
{
    return vprof_fail(error, VPROF_ERROR_OUTPUT, "%s: %s", path, g_strerror(cause));
}

static gboolean check_replaceable(const char *path, GError **error)
{
    g_autoptr(GArray) probes = probe_paths(&path, 1);
    const Probe *probe = &g_array_index(probes, Probe, 0);

    return probe->kind == PROBE_ABSENT || probe->kind == PROBE_EMPTY ||
           probe->format == &merged_format ||
           vprof_fail(error, VPROF_ERROR_OUTPUT,
                      _("%s: it exists and is not a merged file, so it is not replaced"), path);
}

static void note_outcome(MergedOutput *output, gboolean has_succeeded)
{
    if (!has_succeeded && output->cause == 0)
        output->cause = errno != 0 ? errno : EIO;
}

static void write_bytes(MergedOutput *output, const void *bytes, gsize size)
{
    note_outcome(output, fwrite(bytes, 1, size, output->draft) == size);
}

MergedOutput *merged_output_new(const char *path, GError **error)
{
    if (!check_replaceable(path, error))
        return NULL;

    g_autofree char *draft_path = g_strconcat(path, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(draft_path, O_WRONLY | O_CLOEXEC, 0666);
    FILE *draft = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (draft == NULL) {
        fail_because(path, errno, error);
        return NULL;
    }

    MergedOutput *output = g_new(MergedOutput, 1);
    *output = (MergedOutput){g_strdup(path), g_steal_pointer(&draft_path), draft};
    g_autoptr(GByteArray) start = merged_file_start();
    write_bytes(output, start->data, start->len);
    return output;
}

void merged_output_add(MergedOutput *output, GBytes *bundle)
{
    write_bytes(output, g_bytes_get_data(bundle, NULL), g_bytes_get_size(bundle));
}

gboolean merged_output_add_names(MergedOutput *output, GError **error)
{
    note_outcome(output, fflush(output->draft) == 0);
    if (output->cause != 0)
        return fail_because(output->path, output->cause, error);

    g_autoptr(GByteArray) names = load_names_file(output->draft_path, error);
    if (names == NULL)
        return FALSE;

    Bundle *bundle = bundle_new((Detail){1, 1});
    bundle_add(bundle, &names_format,
               &(Input){RUN_NAMES_FILE, (const char *)names->data, names->len});
    g_autoptr(GByteArray) records = bundle_finish(bundle);
    write_bytes(output, records->data, records->len);
    return TRUE;
}

gboolean merged_output_finish(MergedOutput *output, GError **error)
{
    g_autoptr(GByteArray) end = merged_file_end();
    write_bytes(output, end->data, end->len);
    note_outcome(output, fclose(g_steal_pointer(&output->draft)) == 0);
    if (output->cause == 0)
        note_outcome(output, g_rename(output->draft_path, output->path) == 0);
    if (output->cause != 0)
        return fail_because(output->path, output->cause, error);

    g_clear_pointer(&output->draft_path, g_free);
    return TRUE;
}

void merged_output_free(MergedOutput *output)
{
    if (output->draft != NULL)
        fclose(output->draft);
    if (output->draft_path != NULL)
        g_unlink(output->draft_path);
    g_free(output->draft_path);
    g_free(output->path);
    g_free(output);
}
