#include "formats/capture_records.h"

#include "capture/format.h"
#include "capture/messages.h"
#include "formats/capture_calls.h"
#include "formats/capture_notices.h"
#include "formats/capture_regions.h"
#include "formats/capture_shared.h"
#include "formats/trace/capture_calls.h"

#include <math.h>

G_STATIC_ASSERT((int)CAPTURE_MODE_SYSTEM_CALL == (int)SAMPLE_IN_SYSTEM_CALL);
G_STATIC_ASSERT((int)CAPTURE_MODE_PAGE_FAULT == (int)SAMPLE_IN_PAGE_FAULT);
G_STATIC_ASSERT(CAPTURE_LAST_MARKER - CAPTURE_MARKER_TRUNCATED == MARKER_IDLE);
G_STATIC_ASSERT((int)CAPTURE_ACCESS_READ == (int)FILE_ACCESS_READ);
G_STATIC_ASSERT((int)CAPTURE_ACCESS_WRITE == (int)FILE_ACCESS_WRITE);
G_STATIC_ASSERT((int)CAPTURE_ACCESS_APPEND == (int)FILE_ACCESS_APPEND);

enum {
    MAX_EVENTS = 256,
};

typedef struct {
    EventId id;
    guint64 period;
} FileEvent;

static void forget_ids(CaptureState *state)
{
    g_clear_pointer(&state->event_ids, id_map_free);
    g_clear_pointer(&state->module_ids, id_map_free);
    state->event_ids = id_map_new();
    state->module_ids = id_map_new();
    g_clear_pointer(&state->calls, capture_calls_free);
    g_array_set_size(state->events, 0);
    g_array_set_size(state->stack_ids, 0);
}

CaptureState *capture_state_new(Profile *profile, Process *process)
{
    CaptureState *state = g_new0(CaptureState, 1);
    state->profile = profile;
    state->process = process;
    state->unprofiled_children = g_ptr_array_new_with_free_func(g_free);
    state->events = g_array_new(FALSE, FALSE, sizeof(FileEvent));
    state->stack_ids = g_array_new(FALSE, FALSE, sizeof(StackId));
    forget_ids(state);
    return state;
}

void capture_state_free(CaptureState *state)
{
    g_clear_pointer(&state->calls, capture_calls_free);
    g_free(state->next_program);
    g_ptr_array_unref(state->unprofiled_children);
    id_map_free(state->event_ids);
    id_map_free(state->module_ids);
    g_array_unref(state->events);
    g_array_unref(state->stack_ids);
    g_free(state);
}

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
    if (fields->failed)
        return FALSE;

    forget_ids(state);
    Process *process = state->process;
    process_note_time(process, time);
    if (time > process->program_start || *process->executable == '\0') {
        process->program_start = time;
        process->rank = rank;
        process->rank_count = rank_count;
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

static gboolean read_event(CaptureState *state, Fields *fields)
{
    guint32 id = fields_number32(fields);
    g_autofree char *name = fields_text(fields);
    g_autofree char *unit = fields_text(fields);
    guint64 period = fields_number(fields);
    if (fields->failed || period == 0 || state->profile->events->len >= MAX_EVENTS)
        return FALSE;

    gboolean is_time = strcmp(unit, CAPTURE_UNIT_NANOSECONDS) == 0;
    FileEvent event = {
        profile_add_event(state->profile, name, is_time ? UNIT_SECONDS : UNIT_COUNT,
                          is_time ? 1e9 : 1),
        period,
    };
    profile_event(state->profile, event.id)->threshold = period;
    id_map_set(state->event_ids, id, state->events->len);
    g_array_append_val(state->events, event);
    return TRUE;
}

static const FileEvent *take_event(const CaptureState *state, Fields *fields)
{
    guint32 index = id_map_get(state->event_ids, fields_number32(fields));
    return index != NO_ID ? &g_array_index(state->events, FileEvent, index) : NULL;
}

static char *hexadecimal_or_null(Fields bytes)
{
    return bytes.next < bytes.end ? text_hexadecimal(bytes.next, bytes.end - bytes.next) : NULL;
}

static ModuleKind kind_from_flags(guint64 flags)
{
    if (flags & CAPTURE_MODULE_IS_PROGRAM)
        return MODULE_PROGRAM;
    if (flags & CAPTURE_MODULE_IS_COLLECTOR)
        return MODULE_COLLECTOR;
    return flags & CAPTURE_MODULE_IS_VDSO ? MODULE_VDSO : MODULE_LIBRARY;
}

static gboolean read_module(CaptureState *state, Fields *fields)
{
    guint32 id = fields_number32(fields);
    Module module = {.kind = kind_from_flags(fields_number(fields))};

    /* When and where it was loaded: frames are already relative to their module. */
    for (int skipped = 0; skipped < 4; skipped++)
        fields_number(fields);

    module.file_size = fields_number(fields);
    module.file_mtime = fields_number(fields);
    g_autofree char *path = fields_text(fields);
    g_autofree char *build_id = hexadecimal_or_null(fields_block(fields));
    if (fields->failed || id < CAPTURE_FIRST_MODULE)
        return FALSE;

    module.path = path;
    module.build_id = build_id;
    id_map_set(state->module_ids, id, code_add_module(state->profile->code, &module));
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

static LocationId locate(const CaptureState *state, guint64 file_module, guint64 address)
{
    Code *code = state->profile->code;

    if (file_module == CAPTURE_MODULE_MARKER) {
        guint64 marker = address - CAPTURE_MARKER_TRUNCATED;
        return marker <= MARKER_IDLE ? code_add_marker(code, marker) : NO_ID;
    }

    ModuleId module = file_module == CAPTURE_MODULE_NONE
                          ? code_add_module(code, &(Module){.kind = MODULE_ANONYMOUS, .path = ""})
                          : id_map_get(state->module_ids, file_module);
    return module != NO_ID ? code_add_location(code, module, address) : NO_ID;
}

StackId capture_state_stack(const CaptureState *state, guint64 frame)
{
    if (frame < CAPTURE_FIRST_FRAME || frame > state->stack_ids->len)
        return NO_ID;
    return g_array_index(state->stack_ids, StackId, frame - CAPTURE_FIRST_FRAME);
}

/* Our wrappers are not among the program's callers. Their own time still shows. */
static StackId without_wrapper(const Code *code, StackId stack)
{
    if (stack == NO_ID)
        return NO_ID;

    ModuleId module = code_location(code, code_stack(code, stack)->location)->module;
    return code_module(code, module)->kind == MODULE_COLLECTOR ? code_stack(code, stack)->parent
                                                               : stack;
}

static gboolean read_frames(CaptureState *state, Fields *fields)
{
    guint64 id = fields_number(fields);
    if (id == CAPTURE_FIRST_FRAME)
        g_array_set_size(state->stack_ids, 0);
    if (id != state->stack_ids->len + CAPTURE_FIRST_FRAME)
        return FALSE;

    for (; fields_remain(fields); id++) {
        guint64 distance = fields_number(fields);
        guint64 module = fields_number(fields);
        guint64 address = fields_number(fields);
        if (fields->failed || distance == 0 || distance > id)
            return FALSE;

        LocationId location = locate(state, module, address);
        if (location == NO_ID)
            return FALSE;
        StackId parent =
            without_wrapper(state->profile->code, capture_state_stack(state, id - distance));
        StackId stack = code_add_stack(state->profile->code, parent, location);
        g_array_append_val(state->stack_ids, stack);
    }
    return TRUE;
}

SampleSeries *capture_state_take_series(CaptureState *state, Fields *fields, gboolean is_summed)
{
    const FileEvent *event = take_event(state, fields);
    guint32 tid = fields_number32(fields);
    if (event == NULL || fields->failed)
        return NULL;

    Thread *thread = process_thread(state->process, tid);
    return is_summed ? thread_summed_series(thread, event->id, event->period)
                     : thread_series(thread, event->id, event->period);
}

static gboolean read_samples(CaptureState *state, Fields *fields)
{
    SampleSeries *series = capture_state_take_series(state, fields, FALSE);
    if (series == NULL)
        return FALSE;

    guint64 microseconds = 0;

    while (fields_remain(fields)) {
        microseconds += fields_number(fields);
        StackId stack = capture_state_stack(state, fields_number(fields));
        guint32 weight_and_mode = fields_number32(fields);
        if (fields->failed || stack == NO_ID)
            return FALSE;

        Sample sample = {
            .time = (double)microseconds / G_USEC_PER_SEC,
            .stack = stack,
            .hits = weight_and_mode >> CAPTURE_MODE_BITS,
            .mode = weight_and_mode % (1 << CAPTURE_MODE_BITS),
        };
        series_add(series, sample);
        process_note_time(state->process, sample.time);
    }
    return TRUE;
}

static gboolean read_lost(CaptureState *state, Fields *fields)
{
    const FileEvent *event = take_event(state, fields);
    guint64 count = fields_number(fields);
    if (event != NULL)
        profile_event(state->profile, event->id)->lost += count;
    return event != NULL && !fields->failed;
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
        [CAPTURE_RECORD_EVENT] = read_event,
        [CAPTURE_RECORD_MODULE] = read_module,
        [CAPTURE_RECORD_THREAD] = read_thread,
        [CAPTURE_RECORD_FRAMES] = read_frames,
        [CAPTURE_RECORD_SAMPLES] = read_samples,
        [CAPTURE_RECORD_LOST] = read_lost,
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
        [CAPTURE_RECORD_RANK] = capture_calls_read_rank,
        [CAPTURE_RECORD_CALL_SITE] = capture_calls_read_site,
        [CAPTURE_RECORD_CALLS] = capture_calls_read_notes,
        [CAPTURE_RECORD_SHARED_FRAMES] = capture_read_shared_frames,
        [CAPTURE_RECORD_SUMS] = capture_read_sums,
    };

    /* A crash of the file system leaves zeros, so no record has that type. */
    if (type == 0)
        return FALSE;

    g_clear_pointer(&state->next_program, g_free);
    return type >= G_N_ELEMENTS(readers) || readers[type] == NULL || readers[type](state, fields);
}
