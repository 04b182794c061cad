#include "import/vprof/capture_notices.h"

#include "format/format.h"

#include <glib/gi18n.h>

static char *describe_lack_of_room(const char *subject)
{
    static const struct {
        const char *subject;
        const char *text;
    } texts[] = {
        {"contexts", N_("some calls were nested too deeply, or had too many different call stacks, "
                        "for the collector; they are counted under [truncated], and their time is "
                        "charged to their callers")},
        {"named blocks", N_("there were more named blocks than the collector has room for; the "
                            "later ones are missing")},
        {"open blocks", N_("there were more open blocks than the collector has room for; the later "
                           "ones are missing")},
        {"parallel regions", N_("there were more parallel regions than the collector has room for; "
                                "the later ones are missing")},
        {"Python functions", N_("there were more Python functions than the collector has room for; "
                                "the time of the later ones is charged to their callers")},
        {"task constructs", N_("there were more task constructs than the collector has room for; "
                               "the later ones are missing")},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (strcmp(subject, texts[i].subject) == 0)
            return g_strdup(_(texts[i].text));
    }
    return g_strdup_printf(_("there were more %s than the collector has room for; the later ones "
                             "are missing"),
                           subject);
}

static char *describe_unknown_python(const char *version)
{
    if (*version == '\0')
        return g_strdup(_("this Python is older than 3.9, so its stacks show only native code; "
                          "VProf reads the functions and lines of CPython 3.9 to 3.14"));
    return g_strdup_printf(_("this VProf does not know Python %s, so its stacks show only native "
                             "code; it reads the functions and lines of CPython 3.9 to 3.14"),
                           version);
}

static char *describe_undercount(guint64 notice, const char *event, const char *reason)
{
    if (notice == CAPTURE_NOTICE_THROTTLED)
        return g_strdup_printf(
            _("the kernel held back samples of %s because they came too fast, so "
              "its totals are too low; sample less often"),
            event);
    if (notice == CAPTURE_NOTICE_MULTIPLEXED)
        return g_strdup_printf(
            _("%s had one of the processor's counters for only part of the time, "
              "so its totals are too low; ask for fewer events at once"),
            event);
    return g_strdup_printf(_("samples of %s were lost (%s), so its totals are too low"), event,
                           reason);
}

/* See events/reason.h. The text is a file's, and the empty one would give the catalogue's header.
 */
static const char *translate_reason(const char *reason)
{
    return *reason != '\0' ? _(reason) : reason;
}

static char *describe(guint64 notice, const char *subject, const char *reason, const char **kind)
{
    switch (notice) {
    case CAPTURE_NOTICE_NO_EVENT:
        *kind = "unavailable-event";
        return g_strdup_printf(_("%s could not be sampled (%s); where no other event was asked "
                                 "for, CPU time was sampled instead"),
                               subject, reason);
    case CAPTURE_NOTICE_NO_COUNT:
        *kind = "trigger";
        return g_strdup_printf(_("%s could not be counted (%s)"), subject, reason);
    case CAPTURE_NOTICE_NO_BREAKPOINT:
        *kind = "trigger";
        return g_strdup_printf(_("calls of %s could not be watched (%s); record the whole run, and "
                                 "look at it with --within %s"),
                               subject, reason, subject);
    case CAPTURE_NOTICE_NO_BEGINNING:
        *kind = "unmatched-block";
        return g_strdup_printf(_("the block %s was ended in a thread that had not begun it; check "
                                 "the spelling"),
                               subject);
    case CAPTURE_NOTICE_NO_ROOM:
        *kind = "too-many";
        return describe_lack_of_room(subject);
    case CAPTURE_NOTICE_THROTTLED:
    case CAPTURE_NOTICE_MULTIPLEXED:
    case CAPTURE_NOTICE_EVENT_LOST:
        *kind = "undercounted-event";
        return describe_undercount(notice, subject, reason);
    case CAPTURE_NOTICE_POLLED:
        *kind = "polled-event";
        return g_strdup_printf(
            _("%s was read at each tick of the CPU timer. Its total is right, but routines that "
              "alternate faster than the ticks share it in proportion to their time"),
            subject);
    case CAPTURE_NOTICE_SECCOMP:
        *kind = "seccomp";
        return g_strdup(
            _("a process put itself under a seccomp filter that forbids the collector's "
              "system calls; what it and its children did from then on is not recorded"));
    case CAPTURE_NOTICE_ADDRESS_SPACE:
        *kind = "unsampled-threads";
        return g_strdup(_("some threads were not sampled, to leave the program its address space; "
                          "raise ulimit -v and ulimit -d to have them all"));
    case CAPTURE_NOTICE_IN_STEP:
        *kind = "in-step";
        return g_strdup(_("a thread sleeps and wakes in step with the kernel's tick, and only the "
                          "tick could sample it. Its total CPU time is right, but the shares of "
                          "its routines may be far off; record it where perf events are allowed"));
    case CAPTURE_NOTICE_UNKNOWN_PYTHON:
        *kind = "unknown-python";
        return describe_unknown_python(subject);
    default:
        return NULL;
    }
}

static gboolean is_known(const Profile *profile, const char *text)
{
    for (guint i = 0; i < profile->warnings->len; i++) {
        if (strcmp(profile_warning(profile, i)->text, text) == 0)
            return TRUE;
    }
    return FALSE;
}

gboolean capture_read_notice(CaptureState *state, Fields *fields)
{
    guint64 notice = fields_number(fields);
    g_autofree char *subject = fields_text(fields);
    g_autofree char *reason = fields_text(fields);
    if (fields->failed)
        return FALSE;

    const char *kind = NULL;
    g_autofree char *text = describe(notice, subject, translate_reason(reason), &kind);
    if (text != NULL && !is_known(state->profile, text))
        profile_warn(state->profile, kind, "%s", text);
    return TRUE;
}

gboolean capture_read_measuring(CaptureState *state, Fields *fields)
{
    double begin = fields_seconds(fields);
    state->process->is_partly_measured = TRUE;
    state->wanted_from = MAX(state->wanted_from, begin);
    return !fields->failed;
}

/* Tallies of every kind begin with their time, and are in its order. */
static void drop_before(GArray *entries, double time)
{
    guint size = g_array_get_element_size(entries);
    guint count = 0;
    while (count < entries->len && *(const double *)(entries->data + (gsize)count * size) < time)
        count++;
    g_array_remove_range(entries, 0, count);
}

void capture_drop_unwanted(const CaptureState *state, gboolean is_flow)
{

    const Process *process = state->process;

    GArray *const tallies[] = {process->blocks, process->regions, process->members,
                               process->counts};

    for (gsize i = 0; i < G_N_ELEMENTS(tallies) && !is_flow; i++)
        drop_before(tallies[i], state->wanted_from);

    /* What was unwanted never went into a sum. A level is made of all that came before. */
    for (SeriesWalk walk = {process}; series_walk_next(&walk);) {
        if (metric_counts_calls(walk.series->metric) == is_flow && !series_is_summed(walk.series) &&
            walk.series->metric->aggregate == AGGREGATE_SUM)
            series_drop_before(walk.series, state->wanted_from);
    }
}
