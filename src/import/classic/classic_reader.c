#include "import/classic/classic_reader.h"

#include "format/format.h"
#include "import/importer.h"
#include "import/packed.h"
#include "model/error.h"

#include <glib/gi18n.h>

#define MAGIC "vmon"

enum {
    MAGIC_SIZE = sizeof MAGIC - 1,
    KNOWN_VERSION = 4,
    LONGEST_EVENT_NAME = 255,

    /* The file does not say. profil() ticks 100 times a second. */
    NANOSECONDS_PER_HIT = 10000000,
};

/* The head of one event's histogram. */
typedef struct {
    const char *event;
    guint32 out_of_range;
    guint32 overflows;
    guint32 entry_count;
    guint64 base;
} Section;

/* What follows the magic is a small version number, which tells the file from a text. */
static gboolean recognises(const Input *head)
{
    return head->size > MAGIC_SIZE && memcmp(head->bytes, MAGIC, MAGIC_SIZE) == 0 &&
           (guint8)head->bytes[MAGIC_SIZE] < ' ';
}

static gboolean take_section(Packed *file, Section *section)
{
    section->event = packed_text(file);
    section->out_of_range = packed_number(file, sizeof(guint32));
    section->overflows = packed_number(file, sizeof(guint32));
    section->entry_count = packed_number(file, sizeof(guint32));
    section->base = packed_number(file, sizeof(guint64));
    return !file->failed && *section->event != '\0' && strlen(section->event) <= LONGEST_EVENT_NAME;
}

/* Nor does it hold a counter's threshold, so a counter's amounts are numbers of samples. */
static Series *add_series(Profile *profile, Process *process, const Section *section)
{
    gboolean is_time = strcmp(section->event, CAPTURE_EVENT_CPU_TIME) == 0;
    Metric *metric = profile_add_metric(profile, metric_of_event(section->event, is_time));

    Series *series =
        thread_series(process_thread(process, 0), metric, is_time ? NANOSECONDS_PER_HIT : 1);
    series->out_of_range += section->out_of_range;
    series->overflows += section->overflows;
    return series;
}

static void warn_of_uncounted(const Importer *importer, const Section *section)
{
    if (section->out_of_range > 0)
        profile_warn(
            importer->profile, "lost-samples",
            ngettext("%s: %u sample fell outside the program, as in a shared library, and "
                     "is in no total",
                     "%s: %u samples fell outside the program, as in a shared library, and "
                     "are in no total",
                     section->out_of_range),
            importer->input->path, section->out_of_range);
    if (section->overflows > 0)
        profile_warn(
            importer->profile, "lost-samples",
            ngettext("%s: the histogram overflowed %u time, so its highest counts are low",
                     "%s: the histogram overflowed %u times, so its highest counts are low",
                     section->overflows),
            importer->input->path, section->overflows);
}

static void read_entries(const Importer *importer, Process *process, Packed *file,
                         const Section *section)
{
    Code *code = importer->profile->code;
    ModuleId program = importer_unidentified_program(importer);
    Series *series = add_series(importer->profile, process, section);

    for (guint32 i = 0; i < section->entry_count && !file->failed; i++) {
        guint hits = packed_number(file, sizeof(guint16));
        guint64 address = section->base + packed_number(file, sizeof(guint32));
        if (file->failed || hits == 0)
            continue;

        StackId stack = code_add_stack(code, NO_ID, code_add_frame(code, program, address));
        series_add(series, (Sample){.stack = stack, .hits = hits});
    }
    warn_of_uncounted(importer, section);
}

static gboolean read_classic(const Input *input, Profile *profile, GError **error)
{
    const guint8 *bytes = (const guint8 *)input->bytes;
    Packed file = {bytes, bytes + input->size, .is_big_endian = TRUE};

    packed_skip(&file, MAGIC_SIZE);
    guint version = packed_number(&file, sizeof(guint8));
    if (version != KNOWN_VERSION)
        return vprof_fail(error, VPROF_ERROR_INPUT,
                          _("%s: this is version %u of the original vmon.out format, and only "
                            "version %u can be read"),
                          input->path, version, KNOWN_VERSION);

    g_auto(Importer) importer;
    importer_init(&importer, input, profile);
    guint32 sections_left = packed_number(&file, sizeof(guint32));
    Process *process = NULL;
    Section section;

    for (; sections_left > 0 && profile->metrics->len < FORMAT_MAX_EVENTS &&
           take_section(&file, &section);
         sections_left--) {
        if (process == NULL)
            process = importer_add_process(&importer);
        read_entries(&importer, process, &file, &section);
    }
    if (process == NULL)
        return vprof_fail(error, VPROF_ERROR_INPUT,
                          file.failed ? _("%s: the file is cut off inside its header")
                                      : _("%s: the file's header is damaged"),
                          input->path);

    process->rank = importer_rank_in_name(&importer);
    process->is_complete = !file.failed;
    if (file.failed)
        format_warn_of_cut(input, profile);
    else if (sections_left > 0 || packed_size_left(&file) > 0)
        format_warn_of_damage(input, profile, file.next - bytes);
    return TRUE;
}

const Format classic_format = {recognises, read_classic, .is_foreign = TRUE};
