/* What the records of a capture file have defined so far, which later ones refer to. */
#pragma once

#include "format/format.h"
#include "import/vprof/fields.h"
#include "model/profile.h"

typedef struct {
    Metric *metric;
    guint64 period;
} FileEvent;

/* The latest moment of the heap profile. The metrics are NULL before the first. */
typedef struct {
    const Metric *peak;
    const Metric *leaked;
    const Metric *allocated;
    double time;
    gboolean has_exit_begun;
    double program_start;
} HeapMoment;

typedef struct {
    Profile *profile;
    Process *process;
    gboolean has_ended;
    char *next_program; /* Named by the latest record, if that was an exec. */
    GPtrArray *unprofiled_children;
    double wanted_from; /* When vmon_begin() was first called. */

    /* Whose calls are being listed. */
    const Metric *flow_metric;
    Thread *flow_thread;
    double flow_time;

    HeapMoment heap;

    /* From the file's ids to the model's. */
    IdMap *event_ids;
    GArray *events;
    IdMap *module_ids;
    IdMap *routine_ids; /* The FunctionIds of the modules that stand for one routine. */
    GArray *stack_ids;
    const GArray *shared_stacks; /* Of the bundle that the file is in, or NULL. */

    struct CaptureCalls *calls; /* NULL until messages are traced. */
    void (*free_calls)(struct CaptureCalls *calls);
    struct CaptureWaits *waits; /* NULL until there is a record of them. */
    void (*free_waits)(struct CaptureWaits *waits);
} CaptureState;

CaptureState *capture_state_new(Profile *profile, Process *process);
void capture_state_free(CaptureState *state);

/* Each program that a process runs numbers its events, modules and frames anew. */
void capture_state_forget_ids(CaptureState *state);

/* NULL if the file has not defined it. */
const FileEvent *capture_state_take_event(const CaptureState *state, Fields *fields);

/* NO_ID if the file has not defined that frame. */
static inline StackId capture_state_stack(const CaptureState *state, guint64 file_frame)
{
    if (file_frame < CAPTURE_FIRST_FRAME || file_frame > state->stack_ids->len)
        return NO_ID;
    return g_array_index(state->stack_ids, StackId, file_frame - CAPTURE_FIRST_FRAME);
}

/* Takes an event and a thread. NULL if the file has not defined that event. */
Series *capture_state_take_series(CaptureState *state, Fields *fields, gboolean is_summed);

static inline double capture_take_nanoseconds(Fields *fields)
{
    return (double)fields_number(fields) / 1e9;
}

/* The sign is the lowest bit. */
static inline gint64 capture_take_signed(Fields *fields)
{
    guint64 stored = fields_number(fields);
    return (gint64)(stored & 1 ? ~(stored >> 1) : stored >> 1);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CaptureState, capture_state_free)
