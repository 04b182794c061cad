#include "import/gprof/gmon_reader.h"

#include "import/importer.h"
#include "import/packed.h"
#include "model/error.h"

#include <glib/gi18n.h>
#include <sys/gmon_out.h>

enum {
    MAGIC_SIZE = sizeof GMON_MAGIC - 1,
    HEADER_SIZE = sizeof(struct gmon_hdr),
    DIMENSION_SIZE = 16,
    NANOSECONDS_PER_SECOND = 1000000000,
};

/* With no thread, the records are only checked. */
typedef struct {
    Packed file;
    gsize address_size;
    Importer *importer;
    Thread *thread;
} Reader;

/* One end of the version is a zero, which tells the file from a text. */
static gboolean recognises(const Input *head)
{
    return head->size >= MAGIC_SIZE + sizeof(guint32) &&
           memcmp(head->bytes, GMON_MAGIC, MAGIC_SIZE) == 0 &&
           memchr(head->bytes + MAGIC_SIZE, '\0', sizeof(guint32)) != NULL;
}

static StackId add_frame(const Reader *reader, StackId parent, guint64 address)
{
    Code *code = reader->importer->profile->code;
    ModuleId program = importer_unidentified_program(reader->importer);
    return code_add_stack(code, parent, code_add_frame(code, program, address));
}

static gboolean read_histogram(Reader *reader)
{
    Packed *file = &reader->file;
    guint64 low = packed_number(file, reader->address_size);
    guint64 high = packed_number(file, reader->address_size);
    guint32 bin_count = packed_number(file, sizeof(guint32));
    guint32 rate = packed_number(file, sizeof(guint32));
    packed_skip(file, DIMENSION_SIZE);
    if (file->failed || high < low || rate == 0 || rate > NANOSECONDS_PER_SECOND)
        return FALSE;

    Profile *profile = reader->thread != NULL ? reader->importer->profile : NULL;
    Metric *metric = profile != NULL ? profile_add_metric(profile, cpu_time_metric) : NULL;

    for (guint32 bin = 0; bin < bin_count && !file->failed; bin++) {
        guint hits = packed_number(file, sizeof(guint16));
        guint64 address = low + (guint64)((unsigned __int128)(high - low) * bin / bin_count);
        if (hits > 0 && profile != NULL)
            importer_add_sample(reader->importer, reader->thread, metric,
                                NANOSECONDS_PER_SECOND / rate,
                                (Sample){.stack = add_frame(reader, NO_ID, address), .hits = hits});
    }
    return !file->failed;
}

static gboolean read_arc(Reader *reader)
{
    guint64 caller = packed_number(&reader->file, reader->address_size);
    guint64 callee = packed_number(&reader->file, reader->address_size);
    guint64 calls = packed_number(&reader->file, sizeof(guint32));

    if (!reader->file.failed && reader->thread != NULL && calls > 0) {
        StackId stack = add_frame(reader, add_frame(reader, NO_ID, caller), callee);
        Metric *metric = profile_add_metric(reader->importer->profile, traced_calls_metric);
        series_add(thread_series(reader->thread, metric, NO_PERIOD),
                   (Sample){.stack = stack, .hits = (gint64)calls});
    }
    return !reader->file.failed;
}

static gboolean read_record(Reader *reader)
{
    Packed *file = &reader->file;

    switch (packed_number(file, sizeof(guint8))) {
    case GMON_TAG_TIME_HIST:
        return read_histogram(reader);
    case GMON_TAG_CG_ARC:
        return read_arc(reader);
    case GMON_TAG_BB_COUNT:
        packed_skip(file, packed_number(file, sizeof(guint32)) * 2 * reader->address_size);
        return !file->failed;
    default:
        return FALSE;
    }
}

/* Returns the number of bytes in the records that make sense. */
static gsize read_records(Reader *reader)
{
    const guint8 *start = reader->file.next;
    const guint8 *end = start;

    while (packed_size_left(&reader->file) > 0 && read_record(reader))
        end = reader->file.next;
    return end - start;
}

/* Addresses are as wide as the program's, and the file does not say how wide. */
static gsize find_address_size(Packed records)
{
    gsize with_wide = read_records(&(Reader){records, sizeof(guint64)});
    gsize with_narrow = read_records(&(Reader){records, sizeof(guint32)});
    return with_narrow > with_wide ? sizeof(guint32) : sizeof(guint64);
}

static gboolean read_gmon(const Input *input, Profile *profile, GError **error)
{
    const guint8 *bytes = (const guint8 *)input->bytes;
    Packed file = {bytes + MAGIC_SIZE, bytes + input->size,
                   .is_big_endian = bytes[MAGIC_SIZE] == 0};
    guint32 version = packed_number(&file, sizeof(guint32));

    packed_skip(&file, HEADER_SIZE - MAGIC_SIZE - sizeof(guint32));
    if (version != GMON_VERSION)
        return vprof_fail(
            error, VPROF_ERROR_INPUT,
            _("%s: this is version %u of gprof's format, and only version %u can be read"),
            input->path, version, GMON_VERSION);
    if (packed_size_left(&file) == 0)
        return vprof_fail(error, VPROF_ERROR_INPUT, _("%s: the file is cut off inside its header"),
                          input->path);

    g_auto(Importer) importer;
    importer_init(&importer, input, profile);
    Process *process = importer_add_process(&importer);
    Reader reader = {file, find_address_size(file), &importer, process_thread(process, 0)};
    gsize end = HEADER_SIZE + read_records(&reader);

    process->has_estimated_stacks = TRUE;
    process->is_complete = end == input->size;
    if (reader.file.failed)
        format_warn_of_cut(input, profile);
    else if (end < input->size || importer.is_full)
        format_warn_of_damage(input, profile, end);
    return TRUE;
}

const Format gmon_format = {recognises, read_gmon, .is_foreign = TRUE};
