#include "load/reading.h"

#include "import/importer.h"
#include "load/bundling.h"
#include "load/contents.h"
#include "model/error.h"

#include <glib/gi18n.h>

enum {
    /* Fewer files are read at once anyway, and have little to share. */
    FEWEST_FILES_TO_BUNDLE = 64,

    /* Eight times what the collector records. Some reports grow with the square of the depth. */
    DEEPEST_STACK = 32768,
};

typedef struct {
    Profile *profile;
    const GArray *files;
    guint next;     /* The first file that is not read yet. */
    guint offset;   /* Of the files that are being bundled. */
    GArray *depths; /* By stack. */
    Input input;    /* What all files' inputs share. */
    const Progress *progress;
    double progress_end;
    GError **error;
} Reader;

static const DataFile *file_at(const Reader *reader, guint index)
{
    return &g_array_index(reader->files, DataFile, index);
}

static gboolean report_progress(const Reader *reader)
{
    guint index = MIN(reader->next, reader->files->len - 1);
    g_autofree char *name = text_make_printable(text_base_name(file_at(reader, index)->path));
    g_autofree char *activity = g_strdup_printf(_("Reading %s"), name);
    return progress_update(reader->progress,
                           reader->progress_end * reader->next / reader->files->len, activity,
                           reader->error);
}

static gboolean check_new_stacks(const Reader *reader, const char *path)
{
    const Code *code = reader->profile->code;

    for (StackId id = reader->depths->len; id < code->stacks->len; id++) {
        StackId parent = code_stack(code, id)->parent;
        guint depth = parent != NO_ID ? g_array_index(reader->depths, guint, parent) + 1 : 1;
        if (depth > DEEPEST_STACK)
            return vprof_fail(reader->error, VPROF_ERROR_INPUT,
                              _("%s: a call stack has more than %d frames"), path, DEEPEST_STACK);
        g_array_append_val(reader->depths, depth);
    }
    return TRUE;
}

static gboolean read_one_file(Reader *reader)
{
    const DataFile *file = file_at(reader, reader->next++);
    g_autoptr(GError) error = NULL;
    g_autofree char *bytes = NULL;
    Input input = reader->input;

    if (!file->format->opens_file_itself)
        bytes = contents_read(file->path, file->format, &input.size, &error);
    input.path = file->path;
    input.bytes = bytes;

    /* It may have been replaced since its head was read. */
    Input head = {file->path, bytes, MIN(input.size, FORMAT_HEAD_SIZE)};
    if (bytes != NULL && !file->format->recognises(&head))
        vprof_fail(&error, VPROF_ERROR_INPUT, _("%s: the file changed while it was read"),
                   file->path);

    if (error != NULL || !file->format->read(&input, reader->profile, &error))
        profile_warn(reader->profile, "unusable-input", "%s", error->message);
    return check_new_stacks(reader, file->path) && report_progress(reader);
}

static gboolean read_batch(const Batch *batch, gpointer data)
{
    Reader *reader = data;
    Input input = reader->input;
    input.path = file_at(reader, reader->next)->path;
    input.bytes = (const char *)batch->records->data;
    input.size = batch->records->len;

    for (guint i = 0; i < batch->failures->len; i++)
        profile_warn(reader->profile, "unusable-input", "%s", (char *)batch->failures->pdata[i]);
    bundle_read(&input, reader->profile);
    reader->next = reader->offset + batch->end;

    /* Translators: files that were read together. */
    g_autofree char *paths =
        g_strdup_printf(_("%s to %s"), input.path, file_at(reader, reader->next - 1)->path);
    return check_new_stacks(reader, paths) && report_progress(reader);
}

static gboolean read_files(Reader *reader, Detail detail)
{
    gboolean is_large =
        reader->files->len >= FEWEST_FILES_TO_BUNDLE || detail.samples < 1 || detail.readings < 1;
    gboolean goes_on = reader->files->len == 0 || report_progress(reader);

    while (goes_on && reader->next < reader->files->len) {
        guint end = reader->next;
        while (is_large && end < reader->files->len && bundling_takes(file_at(reader, end)))
            end++;

        reader->offset = reader->next;
        goes_on = end > reader->next ? bundling_run(file_at(reader, reader->next),
                                                    end - reader->next, detail, read_batch, reader)
                                     : read_one_file(reader);
    }
    return goes_on;
}

gboolean reading_run(Inputs *inputs, Detail detail, Names *stored_names, const Progress *progress,
                     double end, GError **error)
{
    inputs_add_stored_names(inputs);
    inputs_sort(inputs);

    g_autoptr(GArray) depths = g_array_new(FALSE, FALSE, sizeof(guint));
    Reader reader = {
        .depths = depths,
        .profile = inputs->profile,
        .files = inputs->data_files,
        .input = {.stored_names = stored_names,
                  .cancellable = progress != NULL ? progress->cancellable : NULL},
        .progress = progress,
        .progress_end = end,
        .error = error,
    };
    if (!read_files(&reader, detail))
        return FALSE;

    importer_number_ranks(inputs->profile);
    return TRUE;
}
