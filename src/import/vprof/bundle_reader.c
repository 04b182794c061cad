#include "import/format_table.h"
#include "import/vprof/bundle.h"
#include "import/vprof/capture_shared.h"
#include "import/vprof/checked_blocks.h"

#include <glib/gi18n.h>

typedef struct {
    const Input *input;
    Profile *profile;
    GArray *stacks; /* Of the latest bundle, or NULL. */
    gboolean has_ended;
} Reader;

static void warn_once(Profile *profile, const char *kind, const char *text)
{
    for (guint i = 0; i < profile->warnings->len; i++) {
        if (strcmp(profile_warning(profile, i)->kind, kind) == 0)
            return;
    }
    profile_warn(profile, kind, "%s", text);
}

static void read_condensed(Reader *reader, Fields *fields)
{
    if (fields_number(fields) != 0)
        warn_once(
            reader->profile, BUNDLE_WARNING_SUMMED,
            _("the run is large, so each thread's samples were summed over stretches of time. "
              "Totals are exact, but the timeline and --time are blurred; open fewer of the "
              "ranks' files to see those sharply"));
    if (fields_number(fields) != 0)
        warn_once(reader->profile, BUNDLE_WARNING_THINNED,
                  _("the run is large, so of each stretch of memory readings only the highest was "
                    "kept"));
}

static void read_stacks(Reader *reader, Fields *fields)
{
    g_clear_pointer(&reader->stacks, g_array_unref);
    reader->stacks = capture_read_shared_stacks(reader->profile, fields);
}

static void read_file(Reader *reader, Fields *fields)
{
    g_autofree char *path = fields_text(fields);
    Fields bytes = fields_block(fields);
    Input input = *reader->input;
    input.path = path;
    input.bytes = (const char *)bytes.next;
    input.size = bytes.end - bytes.next;
    input.shared_stacks = reader->stacks;

    Input head = {path, input.bytes, MIN(input.size, FORMAT_HEAD_SIZE)};
    const Format *format = head.size > 0 ? format_recognise(&head) : NULL;
    g_autoptr(GError) error = NULL;

    /* A merged file must not make us open others, or nest without end. */
    if (format == NULL || format->is_foreign || format->opens_file_itself)
        fields->failed = TRUE;
    else if (!format->read(&input, reader->profile, &error))
        profile_warn(reader->profile, "unusable-input", "%s", error->message);
}

static void read_left_out(Reader *reader, Fields *fields)
{
    g_autofree char *warning = g_strndup((const char *)fields->next, fields->end - fields->next);
    profile_warn(reader->profile, "unusable-input",
                 _("%s lacks a file that could not be merged: %s"), reader->input->path, warning);
}

/* FALSE, with a warning, if the records do not reach to the end. */
static gboolean read_records(Reader *reader, Fields records)
{
    const Input *input = reader->input;

    while (fields_remain(&records) && !g_cancellable_is_cancelled(input->cancellable)) {
        gsize offset = records.next - (const guint8 *)input->bytes;
        guint64 type = fields_number(&records);
        Fields fields = fields_block(&records);
        if (records.failed) {
            format_warn_of_cut(input, reader->profile);
            return FALSE;
        }

        if (type == BUNDLE_RECORD_CONDENSED)
            read_condensed(reader, &fields);
        else if (type == BUNDLE_RECORD_STACKS)
            read_stacks(reader, &fields);
        else if (type == BUNDLE_RECORD_FILE)
            read_file(reader, &fields);
        else if (type == BUNDLE_RECORD_LEFT_OUT)
            read_left_out(reader, &fields);
        reader->has_ended = type == BUNDLE_RECORD_END;

        if (type == 0 || fields.failed) {
            format_warn_of_damage(input, reader->profile, offset);
            return FALSE;
        }
    }
    return TRUE;
}

static Fields fields_from(const Input *input, gsize start)
{
    const guint8 *bytes = (const guint8 *)input->bytes;
    return (Fields){bytes + start, bytes + input->size};
}

void bundle_read(const Input *input, Profile *profile)
{
    Reader reader = {input, profile};
    read_records(&reader, fields_from(input, 0));
    g_clear_pointer(&reader.stacks, g_array_unref);
}

static gboolean recognises(const Input *head)
{
    return head->size >= MERGED_MAGIC_SIZE &&
           memcmp(head->bytes, MERGED_MAGIC, MERGED_MAGIC_SIZE) == 0;
}

static gboolean read_merged(const Input *input, Profile *profile, GError **error)
{
    Fields file = fields_from(input, MERGED_MAGIC_SIZE);
    guint32 version = fields_number32(&file);
    if (version > MERGED_VERSION)
        return format_refuse_newer(input, version, MERGED_VERSION, error);

    const guint8 *bytes = (const guint8 *)input->bytes;
    CheckedBlocks blocks = checked_blocks_verify(
        input, file.next - bytes,
        version < MERGED_FIRST_VERSION_WITH_CHECKSUMS ? CHECKSUMS_OPTIONAL : CHECKSUMS_REQUIRED);
    file.end = bytes + blocks.size;

    Reader reader = {input, profile};
    if (read_records(&reader, file) && checked_blocks_report(blocks, input, profile) &&
        !reader.has_ended)
        format_warn_of_cut(input, profile);
    g_clear_pointer(&reader.stacks, g_array_unref);
    return TRUE;
}

/* It repeats the files that it may lie beside. */
const Format merged_format = {recognises, read_merged, .is_foreign = TRUE};
