#include "apps/merge/merged_output.h"

#include "format/run_layout.h"
#include "import/vprof/bundle.h"
#include "import/vprof/names_file.h"
#include "load/load.h"
#include "load/probe.h"
#include "model/draft.h"
#include "model/error.h"

#include <glib/gi18n.h>

struct MergedOutput {
    Draft *draft;
};

static gboolean check_replaceable(const char *path, GError **error)
{
    g_autoptr(GArray) probes = probe_paths(&path, 1);
    const Probe *probe = &g_array_index(probes, Probe, 0);

    return probe->kind == PROBE_ABSENT || probe->kind == PROBE_EMPTY ||
           probe->format == &merged_format ||
           vprof_fail(error, VPROF_ERROR_OUTPUT,
                      _("%s: it exists and is not a merged file, so it is not replaced"), path);
}

/* Takes over the part. */
static void write_part(MergedOutput *output, GByteArray *part)
{
    draft_write(output->draft, part->data, part->len);
    g_byte_array_unref(part);
}

MergedOutput *merged_output_new(const char *path, const GPtrArray *names_paths, GError **error)
{
    Draft *draft = check_replaceable(path, error)
                       ? draft_new(path, DRAFT_USERS_FILE, names_paths, error)
                       : NULL;
    if (draft == NULL)
        return NULL;

    MergedOutput *output = g_new(MergedOutput, 1);
    output->draft = draft;
    write_part(output, merged_file_start());
    return output;
}

void merged_output_add(MergedOutput *output, GBytes *part)
{
    draft_write(output->draft, g_bytes_get_data(part, NULL), g_bytes_get_size(part));
}

gboolean merged_output_add_names(MergedOutput *output, GError **error)
{
    const char *path = draft_path(output->draft, error);
    g_autoptr(GByteArray) names = path != NULL ? load_names_file(path, error) : NULL;
    if (names == NULL)
        return FALSE;

    Bundle *bundle = bundle_new((Detail){1, 1});
    bundle_add(bundle, &names_format,
               &(Input){RUN_NAMES_FILE, (const char *)names->data, names->len});
    g_autoptr(GByteArray) records = bundle_finish(bundle);
    write_part(output, merged_file_bundle(records));
    return TRUE;
}

gboolean merged_output_finish(MergedOutput *output, GError **error)
{
    write_part(output, merged_file_end());
    return draft_finish(output->draft, error);
}

void merged_output_free(MergedOutput *output)
{
    draft_free(output->draft);
    g_free(output);
}
