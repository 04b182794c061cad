#include "import/trace/readers.h"

#include "import/picl/picl_line.h"
#include "import/text_lines.h"

#include <glib/gi18n.h>

enum {
    MOST_TITLE_LINES = 8,
    HOST_NODE = -32768,
};

static gboolean is_empty_or_comment(const char *line)
{
    line += strspn(line, " \t");
    return *line == '\0' || *line == '#';
}

/* Any table of small numbers looks like the old format, but does not begin as a trace does. */
static gboolean can_begin_trace(const PiclLine *line, const char *text)
{
    static const int last_opening_type = 2;
    return line->version == PICL_NEW || line->type <= last_opening_type ||
           g_ascii_isalpha(text[strspn(text, " \t")]);
}

static gboolean is_transfer(const PiclLine *line)
{
    return (line->type == PICL_SEND || line->type == PICL_RECEIVE_WAKING) && line->value_count == 3;
}

static gboolean recognises(const Input *head)
{
    g_auto(TextLines) lines = {0};
    text_lines_init(&lines, head);
    guint title_count = 0;
    guint record_count = 0;
    guint other_count = 0;
    gboolean is_likely = FALSE;

    while (title_count <= MOST_TITLE_LINES && text_lines_advance(&lines)) {
        if (is_empty_or_comment(lines.line->str))
            continue;

        PiclLine line = picl_line_parse(lines.line->str);
        if (line.version == PICL_NOT_A_RECORD) {
            *(record_count == 0 ? &title_count : &other_count) += 1;
            continue;
        }
        is_likely |=
            (record_count == 0 && can_begin_trace(&line, lines.line->str)) || is_transfer(&line);
        record_count += picl_line_is_event(&line);
    }
    return is_likely && record_count > 0 && record_count >= other_count;
}

static const char *read_event(ImportedTrace *imported, const PiclLine *line, guint *skipped_count)
{
    if (!imported_trace_is_time(line->time))
        return N_("the record's time is out of range");

    Task *task = imported_trace_task(imported, (guint32)line->node, line->node, line->node >= 0);
    if (task == NULL)
        return IMPORTED_TRACE_TOO_MANY_TASKS;
    if (line->node == HOST_NODE)
        task->name = "host";

    return line->version == PICL_OLD ? picl_old_read(imported, task, line)
                                     : picl_new_read(imported, task, line, skipped_count);
}

/* Returns the number of records of events that are not known. */
static guint read_lines(ImportedTrace *imported)
{
    g_auto(TextLines) lines = {0};
    text_lines_init(&lines, imported->input);
    PiclVersion version = PICL_NOT_A_RECORD;
    guint skipped_count = 0;

    while (imported_trace_goes_on(imported) && text_lines_advance(&lines)) {
        if (lines.is_too_long)
            imported_trace_stop(imported, lines.number, _("the line is longer than 1 MiB"));
        if (is_empty_or_comment(lines.line->str))
            continue;

        PiclLine line = picl_line_parse(lines.line->str);
        const char *start = lines.line->str + strspn(lines.line->str, " \t");
        if (version == PICL_NOT_A_RECORD) {
            version = line.version;
            if (version == PICL_NOT_A_RECORD && *start != '-')
                continue; /* A title. */
        }

        const char *problem = line.problem;
        if (problem == NULL && line.version != version)
            problem = N_("the old and the new format of PICL are mixed");
        if (problem == NULL && picl_line_is_event(&line))
            problem = read_event(imported, &line, &skipped_count);

        if (problem == NULL)
            imported->trace->record_count++;
        else if (lines.is_terminated)
            imported_trace_stop(imported, lines.number, "%s", _(problem));
        else
            imported_trace_stop_at_cut(imported, lines.number);
    }
    return skipped_count;
}

static gboolean read_picl(const Input *input, Profile *profile, GError **error)
{
    g_autoptr(ImportedTrace) imported = imported_trace_new(input, profile);
    guint skipped_count = read_lines(imported);

    if (skipped_count > 0)
        profile_warn(
            profile, "unknown-events",
            ngettext("%s: %u record is of an event that VProf does not know, and was skipped",
                     "%s: %u records are of events that VProf does not know, and were skipped",
                     skipped_count),
            input->path, skipped_count);
    return imported_trace_finish(imported, error);
}

const Format picl_format = {recognises, read_picl, .is_foreign = TRUE};
