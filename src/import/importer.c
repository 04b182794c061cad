#include "import/importer.h"

#include "model/error.h"

#include <glib/gi18n.h>

#define LARGEST_TOTAL_WEIGHT (G_GUINT64_CONSTANT(1) << 62)

typedef struct {
    const Thread *thread;
    const Metric *metric;
    guint64 period;
} SeriesKey;

static guint hash_series(gconstpointer data)
{
    const SeriesKey *key = data;
    return g_int64_hash(&key->period) * 31 + key->thread->tid + g_direct_hash(key->metric);
}

static gboolean equal_series(gconstpointer first, gconstpointer second)
{
    const SeriesKey *a = first;
    const SeriesKey *b = second;
    return a->thread == b->thread && a->metric == b->metric && a->period == b->period;
}

void importer_init(Importer *importer, const Input *input, Profile *profile)
{
    *importer = (Importer){
        .input = input,
        .profile = profile,
        .series = g_hash_table_new_full(hash_series, equal_series, g_free, NULL),
        .first_frame = profile->code->frames->len,
    };
}

void importer_clear(Importer *importer)
{
    g_hash_table_unref(importer->series);
}

Process *importer_add_process(const Importer *importer)
{
    Profile *profile = importer->profile;
    ProcessKey key = {.host = "", .start_since_boot = profile->processes->len};

    Process *process = profile_add_process(profile, &key);
    process->only_file = strings_text(profile->strings, importer->input->path);
    process->executable = process->only_file;
    process->is_complete = TRUE;
    return process;
}

int importer_rank_in_name(const Importer *importer)
{
    const char *dot = strrchr(text_base_name(importer->input->path), '.');
    guint64 rank = 0;

    if (dot == NULL || !g_ascii_string_to_unsigned(dot + 1, 10, 0, G_MAXINT / 2, &rank, NULL))
        return NO_RANK;
    return (int)rank;
}

ModuleId importer_unidentified_program(const Importer *importer)
{
    return code_add_module(importer->profile->code, &(Module){.kind = MODULE_PROGRAM, .path = ""});
}

/* Not code_add_frame(): here one address can bear several names, in several processes. */
FrameId importer_add_frame(const Importer *importer, ModuleId module, guint64 address,
                           guint64 routine_start)
{
    GArray *frames = importer->profile->code->frames;
    Frame frame = {FRAME_NATIVE, module, address, {routine_start, address + 1}, NO_ID};
    g_array_append_val(frames, frame);
    return frames->len - 1;
}

/* Not thread_series(), whose search is too slow where each sample has a period of its own. */
static Series *series_of(Importer *importer, Thread *thread, const Metric *metric, guint64 period)
{
    SeriesKey key = {thread, metric, period};
    Series *series = g_hash_table_lookup(importer->series, &key);

    if (series == NULL) {
        series = thread_add_series(thread, metric, period);
        g_hash_table_insert(importer->series, g_memdup2(&key, sizeof key), series);
    }
    return series;
}

void importer_add_sample(Importer *importer, Thread *thread, const Metric *metric, guint64 period,
                         Sample sample)
{
    guint64 weight = 0;
    if (!g_uint64_checked_mul(&weight, period, (guint64)sample.hits) ||
        weight > LARGEST_TOTAL_WEIGHT - importer->total_weight)
        importer->is_full = TRUE;
    if (importer->is_full)
        return;

    importer->sample_count++;
    importer->total_weight += weight;
    series_add(series_of(importer, thread, metric, period), sample);
}

void importer_skip_line(Importer *importer, guint number)
{
    if (importer->skipped_lines++ == 0)
        importer->first_skipped_line = number;
}

/* A routine reaches at least as far as its last sample. */
static void join_routines(const Importer *importer)
{
    const Code *code = importer->profile->code;
    g_autoptr(GHashTable) ends = g_hash_table_new(NULL, NULL);

    for (int pass = 0; pass < 2; pass++) {
        for (FrameId id = importer->first_frame; id < code->frames->len; id++) {
            Frame *frame = code_frame(code, id);
            gpointer key = GSIZE_TO_POINTER(frame->routine.start ^ id_pair(frame->module, 0));
            frame->routine.end =
                MAX(frame->routine.end, GPOINTER_TO_SIZE(g_hash_table_lookup(ends, key)));
            g_hash_table_insert(ends, key, GSIZE_TO_POINTER(frame->routine.end));
        }
    }
}

gboolean importer_finish(const Importer *importer, const char *expected, GError **error)
{
    const char *path = importer->input->path;
    guint skipped = importer->skipped_lines;

    if (importer->sample_count == 0 && !importer->is_full)
        return vprof_fail(error, VPROF_ERROR_INPUT, _("%s: the file holds no samples; %s"), path,
                          expected);

    join_routines(importer);
    if (skipped > 0)
        profile_warn(importer->profile, "damaged",
                     ngettext("%1$s: %2$u line was left out, line %3$u; %4$s",
                              "%1$s: %2$u lines were left out, the first of them line %3$u; %4$s",
                              skipped),
                     path, skipped, importer->first_skipped_line, expected);
    if (importer->is_full)
        profile_warn(importer->profile, "damaged",
                     _("%s: the weights are too large to add up; the later samples were left out"),
                     path);
    return TRUE;
}

/* NULL for a process that is known by more than its file. */
static const Metric *first_metric_of(const Process *process)
{
    for (SeriesWalk walk = {process};
         process->only_file != NULL && process->threads->len == 1 && series_walk_next(&walk);) {
        if (metric_is_sampled(walk.series->metric))
            return walk.series->metric;
    }
    return NULL;
}

static void number_ranks_of_metric(Profile *profile, const Metric *metric)
{
    g_autoptr(GPtrArray) processes = g_ptr_array_new();
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < profile->processes->len; i++) {
        Process *process = profile_process(profile, i);
        if (first_metric_of(process) != metric)
            continue;
        g_ptr_array_add(processes, process);
        if (process->rank != NO_RANK)
            g_hash_table_add(ranks, GINT_TO_POINTER(process->rank));
    }

    if (processes->len > 1 && g_hash_table_size(ranks) < processes->len) {
        for (guint i = 0; i < processes->len; i++)
            ((Process *)processes->pdata[i])->rank = (int)i;
    }
}

void importer_number_ranks(Profile *profile)
{
    for (guint i = 0; i < profile->metrics->len; i++) {
        if (metric_is_sampled(profile_metric(profile, i)))
            number_ranks_of_metric(profile, profile_metric(profile, i));
    }
}
