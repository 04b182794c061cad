#include "import/vprof/capture_state.h"

#include "format/format.h"

static void forget_calls(CaptureState *state)
{
    if (state->calls != NULL)
        state->free_calls(g_steal_pointer(&state->calls));
}

void capture_state_forget_ids(CaptureState *state)
{
    g_clear_pointer(&state->event_ids, id_map_free);
    g_clear_pointer(&state->module_ids, id_map_free);
    g_clear_pointer(&state->routine_ids, id_map_free);
    state->event_ids = id_map_new();
    state->module_ids = id_map_new();
    state->routine_ids = id_map_new();
    forget_calls(state);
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
    capture_state_forget_ids(state);
    return state;
}

void capture_state_free(CaptureState *state)
{
    forget_calls(state);
    if (state->waits != NULL)
        state->free_waits(state->waits);
    g_free(state->next_program);
    g_ptr_array_unref(state->unprofiled_children);
    id_map_free(state->event_ids);
    id_map_free(state->module_ids);
    id_map_free(state->routine_ids);
    g_array_unref(state->events);
    g_array_unref(state->stack_ids);
    g_free(state);
}

const FileEvent *capture_state_take_event(const CaptureState *state, Fields *fields)
{
    guint32 index = id_map_get(state->event_ids, fields_number32(fields));
    return index != NO_ID ? &g_array_index(state->events, FileEvent, index) : NULL;
}

Series *capture_state_take_series(CaptureState *state, Fields *fields, gboolean is_summed)
{
    const FileEvent *event = capture_state_take_event(state, fields);
    guint32 tid = fields_number32(fields);
    if (event == NULL || fields->failed || (is_summed && event->period == NO_PERIOD))
        return NULL;

    Thread *thread = process_thread(state->process, tid);
    return is_summed ? thread_summed_series(thread, event->metric, event->period)
                     : thread_series(thread, event->metric, event->period);
}
