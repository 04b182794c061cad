#include "import/vprof/capture_records.h"

#include "format/format.h"
#include "format/heap.h"
#include "format/messages.h"
#include "format/waits.h"
#include "import/vprof/capture_calls.h"
#include "import/vprof/capture_heap.h"
#include "import/vprof/capture_messages.h"
#include "import/vprof/capture_notices.h"
#include "import/vprof/capture_regions.h"
#include "import/vprof/capture_shared.h"
#include "import/vprof/capture_waits.h"

#include "import/vprof/capture_frames.h"
#include "import/vprof/capture_samples.h"
#include <math.h>

G_STATIC_ASSERT((int)CAPTURE_ACCESS_READ == (int)FILE_ACCESS_READ);
G_STATIC_ASSERT((int)CAPTURE_ACCESS_WRITE == (int)FILE_ACCESS_WRITE);
G_STATIC_ASSERT((int)CAPTURE_ACCESS_APPEND == (int)FILE_ACCESS_APPEND);

static char *join_arguments(Fields arguments)
{
    GString *command = g_string_new(NULL);
    for (const guint8 *next = arguments.next; next < arguments.end; next++)
        g_string_append_c(command, *next != '\0' ? (char)*next : ' ');
    return g_strchomp(g_string_free(command, FALSE));
}

static gboolean read_image(CaptureState *state, Fields *fields)
{
    double time = fields_seconds(fields);
    int rank = fields_optional(fields);
    g_autofree char *executable = fields_text(fields);
    g_autofree char *command = join_arguments(fields_block(fields));
    guint32 rank_count = fields_remain(fields) ? fields_number32(fields) : 0;
    guint32 vector_bits = fields_remain(fields) ? fields_number32(fields) : 0;
    g_autofree char *cpus = fields_remain(fields) ? fields_text(fields) : g_strdup("");
    if (fields->failed)
        return FALSE;

    capture_heap_end_program(state, time);
    capture_state_forget_ids(state);
    Process *process = state->process;
    process_note_time(process, time);
    if (time > process->program_start || *process->executable == '\0') {
        process->program_start = time;
        process->rank = rank;
        process->rank_count = rank_count;
        process->vector_bits = vector_bits;
        process->cpus = strings_text(state->profile->strings, cpus);
        process->executable = strings_text(state->profile->strings, executable);
        process->command = strings_text(state->profile->strings, command);
    }
    return TRUE;
}

static gboolean read_rank(CaptureState *state, Fields *fields)
{
    guint32 rank = fields_number32(fields);
    if (fields->failed || rank > G_MAXINT)
        return FALSE;

    /* The program numbers its ranks otherwise than the launcher does. */
    state->process->rank = (int)rank;
    state->process->rank_count = 0;
    return TRUE;
}

static gboolean read_thread(CaptureState *state, Fields *fields)
{
    guint32 tid = fields_number32(fields);
    double time = fields_seconds(fields);
    fields_seconds(fields); /* Its CPU time. */
    fields_number(fields);  /* Whether it has ended. */
    g_autofree char *name = fields_text(fields);
    if (fields->failed)
        return FALSE;

    process_thread(state->process, tid)->name = strings_text(state->profile->strings, name);
    process_note_time(state->process, time);
    return TRUE;
}

static gboolean read_usage(CaptureState *state, Fields *fields)
{
    double time = fields_seconds(fields);
    double user = fields_seconds(fields);
    double system = fields_seconds(fields);
    double peak = (double)fields_number(fields);
    double collector = fields_seconds(fields);
    double reaped = fields_seconds(fields);
    if (fields->failed)
        return FALSE;

    process_note_time(state->process, time);
    process_note_usage(state->process, user, system, peak);
    state->process->collector_seconds = fmax(state->process->collector_seconds, collector);
    state->process->reaped_seconds = fmax(state->process->reaped_seconds, reaped);
    return TRUE;
}

static FileTraffic take_traffic(Fields *fields)
{
    FileTraffic traffic = {0};
    traffic.bytes = (double)fields_number(fields);
    traffic.calls = (double)fields_number(fields);
    traffic.seconds = capture_take_nanoseconds(fields);
    return traffic;
}

static gboolean read_file_io(CaptureState *state, Fields *fields)
{
    g_autofree char *path = fields_text(fields);
    FileUse use = {.path = strings_text(state->profile->strings, path)};
    use.access = fields_number32(fields);
    use.largest_size = (double)fields_number(fields);
    use.reading = take_traffic(fields);
    use.writing = take_traffic(fields);
    if (fields->failed)
        return FALSE;

    if (state->process->files == NULL)
        state->process->files = file_uses_new();
    if (*path != '\0')
        file_uses_add(state->process->files, &use);
    return TRUE;
}

static gboolean read_exec(CaptureState *state, Fields *fields)
{
    process_note_time(state->process, fields_seconds(fields));
    state->next_program = fields_text(fields);
    return !fields->failed;
}

static gboolean read_unprofiled(CaptureState *state, Fields *fields)
{
    g_ptr_array_add(state->unprofiled_children, fields_text(fields));
    return !fields->failed;
}

static gboolean read_end(CaptureState *state, Fields *fields)
{
    double time = fields_seconds(fields);
    int status = fields_optional(fields);
    if (fields->failed)
        return FALSE;

    process_note_time(state->process, time);
    state->process->exit_status = status;
    state->has_ended = TRUE;
    return TRUE;
}

gboolean capture_state_apply(CaptureState *state, guint64 type, Fields *fields)
{
    static gboolean (*const readers[])(CaptureState *, Fields *) = {
        [CAPTURE_RECORD_IMAGE] = read_image,
        [CAPTURE_RECORD_EVENT] = capture_read_event,
        [CAPTURE_RECORD_MODULE] = capture_read_module,
        [CAPTURE_RECORD_THREAD] = read_thread,
        [CAPTURE_RECORD_FRAMES] = capture_read_frames,
        [CAPTURE_RECORD_SAMPLES] = capture_read_samples,
        [CAPTURE_RECORD_LOST] = capture_read_lost,
        [CAPTURE_RECORD_USAGE] = read_usage,
        [CAPTURE_RECORD_EXEC] = read_exec,
        [CAPTURE_RECORD_UNPROFILED] = read_unprofiled,
        [CAPTURE_RECORD_END] = read_end,
        [CAPTURE_RECORD_FILE_IO] = read_file_io,
        [CAPTURE_RECORD_MEASURING] = capture_read_measuring,
        [CAPTURE_RECORD_OWN_RANK] = read_rank,
        [CAPTURE_RECORD_NOTICE] = capture_read_notice,
        [CAPTURE_RECORD_FLOW_PATTERNS] = capture_read_flow_patterns,
        [CAPTURE_RECORD_FLOW_THREAD] = capture_read_flow_thread,
        [CAPTURE_RECORD_FLOW_CALLS] = capture_read_flow_calls,
        [CAPTURE_RECORD_FLOW_OVERHEAD] = capture_read_flow_overhead,
        [CAPTURE_RECORD_BLOCK] = capture_read_block,
        [CAPTURE_RECORD_REGION] = capture_read_region,
        [CAPTURE_RECORD_REGION_THREAD] = capture_read_region_thread,
        [CAPTURE_RECORD_SPAN] = capture_read_span,
        [CAPTURE_RECORD_SPAN_COUNT] = capture_read_span_count,
        [CAPTURE_RECORD_METRIC] = capture_read_metric,
        [CAPTURE_RECORD_VALUES] = capture_read_values,
        [CAPTURE_RECORD_WAIT_CAUSE] = capture_read_wait_cause,
        [CAPTURE_RECORD_WAIT] = capture_read_wait,
        [CAPTURE_RECORD_THREAD_TIMES] = capture_read_thread_times,
        [CAPTURE_RECORD_LOCK_HOLDER] = capture_read_lock_holder,
        [CAPTURE_RECORD_RANK] = capture_calls_read_rank,
        [CAPTURE_RECORD_CALL_SITE] = capture_calls_read_site,
        [CAPTURE_RECORD_CALLS] = capture_calls_read_notes,
        [CAPTURE_RECORD_LATE_NAME] = capture_read_late_name,
        [CAPTURE_RECORD_HEAP_MOMENT] = capture_read_heap_moment,
        [CAPTURE_RECORD_HEAP_CHANGE] = capture_read_heap_change,
        [CAPTURE_RECORD_SHARED_FRAMES] = capture_read_shared_frames,
        [CAPTURE_RECORD_SUMS] = capture_read_sums,
    };

    /* A crash of the file system leaves zeros, so no record has that type. */
    if (type == 0)
        return FALSE;

    g_clear_pointer(&state->next_program, g_free);
    return type >= G_N_ELEMENTS(readers) || readers[type] == NULL || readers[type](state, fields);
}
