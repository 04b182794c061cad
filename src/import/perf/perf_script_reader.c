#include "import/perf/perf_script_reader.h"

#include "import/perf/perf_stacks.h"
#include "import/text_lines.h"

#include <glib/gi18n.h>
#include <math.h>

#define HOST_COMMENT "# hostname : "
#define HEADER_RULE "# ========"
#define LOST_RECORD "PERF_RECORD_LOST lost "
#define UNNAMED_EVENT "samples"

/* A sample whose frames are still being read. */
typedef struct {
    Process *process;
    Thread *thread;
    Metric *metric;
    guint64 period;
    double time;
    char *own_frame; /* The rest of its heading, which is the frame if no call chain follows. */
} OpenSample;

enum {
    MOST_THREADS = 256 * 1024,
};

struct PerfScript {
    Importer importer;
    PerfStacks *stacks;
    guint line_number;
    const char *host;
    guint64 run_id;
    double first_time;
    guint64 lost;
    guint thread_count;
    OpenSample sample; /* Its thread is NULL between samples. */
};

/* Text that was pasted may have lost the indentation of its frames. */
static gboolean parse_frame_line(char *line, PerfFrame *frame)
{
    return (g_ascii_isspace(*line) || perf_is_plainly_frame(line)) && perf_parse_frame(line, frame);
}

static gboolean recognises(const Input *head)
{
    /* With perf's --header, the comments can fill the head. */
    g_auto(TextLines) lines;
    gboolean follows_rule = FALSE;
    gboolean follows_heading = FALSE;

    for (text_lines_init(&lines, head); text_lines_advance(&lines);) {
        char *line = g_strchomp(lines.line->str);
        PerfHeading heading;
        PerfFrame frame;

        if (*line == '\0')
            continue;
        if ((follows_rule && g_str_has_prefix(line, "# captured on")) ||
            (follows_heading && parse_frame_line(line, &frame)))
            return TRUE;

        follows_rule = strcmp(line, HEADER_RULE) == 0;
        follows_heading = perf_parse_heading(line, &heading);
        if (follows_heading && (strstr(heading.rest, "PERF_RECORD_") != NULL ||
                                (perf_parse_frame(heading.rest, &frame) &&
                                 (frame.module != NULL || !isnan(heading.time)))))
            return TRUE;
    }
    return FALSE;
}

PerfScript *perf_script_new(const Input *input, Profile *profile, GHashTable *build_ids)
{
    PerfScript *script = g_new0(PerfScript, 1);
    importer_init(&script->importer, input, profile);
    script->stacks = perf_stacks_new(&script->importer, build_ids);
    script->host = "";
    script->run_id = g_str_hash(input->path);
    script->first_time = NAN;
    return script;
}

void perf_script_free(PerfScript *script)
{
    g_free(script->sample.own_frame);
    perf_stacks_free(script->stacks);
    importer_clear(&script->importer);
    g_free(script);
}

static void use_own_frame(PerfScript *script)
{
    g_autofree char *text = g_steal_pointer(&script->sample.own_frame);
    PerfFrame frame;

    if (text != NULL && perf_stacks_frame_count(script->stacks) == 0 &&
        perf_parse_frame(text, &frame))
        perf_stacks_add_frame(script->stacks, &frame);
}

static void close_sample(PerfScript *script)
{
    OpenSample *open = &script->sample;
    if (open->thread == NULL)
        return;

    use_own_frame(script);
    Sample sample = {open->time, perf_stacks_take(script->stacks, open->process->key.pid), 1};
    importer_add_sample(&script->importer, open->thread, open->metric, open->period, sample);
    open->thread = NULL;
}

/* Without periods, even a clock's samples can only be counted. */
static Metric *metric_of(Profile *profile, const PerfHeading *heading)
{
    const char *name = *heading->event != '\0' ? heading->event : UNNAMED_EVENT;
    gboolean is_time = heading->period > 0 && (g_str_has_prefix(name, "cpu-clock") ||
                                               g_str_has_prefix(name, "task-clock"));
    return profile_add_metric(profile, metric_of_event(name, is_time));
}

static Process *process_of(const PerfScript *script, const PerfHeading *heading)
{
    Profile *profile = script->importer.profile;
    Process *process =
        profile_add_process(profile, &(ProcessKey){script->host, heading->pid, script->run_id});
    process->run_id = script->run_id;
    process->is_complete = TRUE;

    /* Threads have names of their own, and the main thread's changes with exec. */
    if (*process->command == '\0' ||
        (heading->tid == heading->pid && strcmp(process->command, heading->command) != 0)) {
        process->command = strings_text(profile->strings, heading->command);
        process->executable = process->command;
    }
    return process;
}

static gboolean open_sample(PerfScript *script, const PerfHeading *heading)
{
    Profile *profile = script->importer.profile;
    close_sample(script);
    if (profile->metrics->len >= FORMAT_MAX_EVENTS)
        return FALSE;

    if (isnan(script->first_time))
        script->first_time = heading->time;
    Process *process = process_of(script, heading);
    guint threads_before = process->threads->len;
    script->sample = (OpenSample){
        .process = process,
        .thread = process_thread(process, heading->tid),
        .metric = metric_of(profile, heading),
        .period = MAX(heading->period, 1),
        .time = fmax(heading->time - script->first_time, 0),
        .own_frame = g_strdup(heading->rest),
    };
    script->thread_count += process->threads->len - threads_before;
    script->sample.thread->name = strings_text(profile->strings, heading->command);
    process_note_time(process, script->sample.time);
    return TRUE;
}

static void read_record(PerfScript *script, const char *line)
{
    const char *lost = strstr(line, LOST_RECORD);
    PerfMapping mapping;

    close_sample(script);
    if (lost != NULL)
        script->lost += g_ascii_strtoull(lost + strlen(LOST_RECORD), NULL, 10);
    else if (perf_parse_mapping(line, &mapping))
        perf_stacks_add_mapping(script->stacks, &mapping);
}

static gboolean read_line_of_sample(PerfScript *script, char *line)
{
    PerfFrame frame;
    const char *file = NULL;
    guint number = 0;
    gboolean is_inlined = FALSE;

    if (parse_frame_line(line, &frame)) {
        perf_stacks_add_frame(script->stacks, &frame);
        return TRUE;
    }
    if (!perf_parse_source(line, &file, &number, &is_inlined))
        return FALSE;

    use_own_frame(script);
    return perf_stacks_set_source(script->stacks, file, number, is_inlined);
}

/* Only a heading ends a sample, so that blank lines may come and go. */
static gboolean understand(PerfScript *script, char *line)
{
    PerfHeading heading;

    if (g_str_has_prefix(line, HOST_COMMENT))
        script->host = strings_text(script->importer.profile->strings, line + strlen(HOST_COMMENT));
    if (*line == '\0' || *line == '#')
        return TRUE;

    if (*line != '\t' && strstr(line, "PERF_RECORD_") != NULL) {
        read_record(script, line);
        return TRUE;
    }
    if (*line != '\t' && perf_parse_heading(line, &heading))
        return open_sample(script, &heading);
    if (script->sample.thread != NULL && read_line_of_sample(script, line))
        return TRUE;

    /* What follows a heading that makes no sense is not the stack of the sample before. */
    if (!g_ascii_isspace(*line))
        close_sample(script);
    return FALSE;
}

void perf_script_read_line(PerfScript *script, char *line)
{
    if (script->thread_count > MOST_THREADS)
        return;

    script->line_number++;
    if (line == NULL || !understand(script, g_strchomp(line)))
        importer_skip_line(&script->importer, script->line_number);
}

gboolean perf_script_finish(PerfScript *script, GError **error)
{
    close_sample(script);
    if (script->sample.process != NULL)
        script->sample.metric->lost += script->lost;
    if (script->thread_count > MOST_THREADS)
        profile_warn(script->importer.profile, "damaged",
                     _("%s:%u: perf's samples can come from up to 262,144 processes and threads; "
                       "what comes before was loaded"),
                     script->importer.input->path, script->line_number);

    return importer_finish(&script->importer,
                           _("perf script must print at least the command, the thread, and the "
                             "time or the event, as it does by default, in lines of at most 1 MiB"),
                           error);
}

static gboolean read_perf_script(const Input *input, Profile *profile, GError **error)
{
    g_autoptr(PerfScript) script = perf_script_new(input, profile, NULL);
    g_auto(TextLines) lines;
    gboolean is_cut = FALSE;

    for (text_lines_init(&lines, input); text_lines_advance(&lines);) {
        /* Half a line would give half a name. */
        is_cut = !lines.is_terminated && !g_str_has_suffix(g_strchomp(lines.line->str), ")") &&
                 *lines.line->str != '\0';
        if (!is_cut)
            perf_script_read_line(script, lines.is_too_long ? NULL : lines.line->str);
    }
    if (is_cut)
        format_warn_of_cut(input, profile);
    return perf_script_finish(script, error);
}

const Format perf_script_format = {recognises, read_perf_script, .is_foreign = TRUE};
