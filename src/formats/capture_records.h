/* Puts each kind of capture record into the model. */
#pragma once

#include "formats/fields.h"
#include "model/profile.h"

typedef struct {
    Profile *profile;
    Process *process;
    gboolean has_ended;
    char *next_program; /* Named by the latest record, if that was an exec. */
    GPtrArray *unprofiled_children;
    double wanted_from; /* When vmon_begin() was first called. */

    /* Whose calls are being listed. */
    Thread *flow_thread;
    double flow_time;

    /* From the file's ids to the model's. */
    IdMap *event_ids;
    GArray *events;
    IdMap *module_ids;
    GArray *stack_ids;
    struct CaptureCalls *calls;  /* NULL until messages are traced. */
    const GArray *shared_stacks; /* Of the bundle that the file is in, or NULL. */
} CaptureState;

CaptureState *capture_state_new(Profile *profile, Process *process);
void capture_state_free(CaptureState *state);

/* NO_ID if the file has not defined that frame. */
StackId capture_state_stack(const CaptureState *state, guint64 frame);

/* Takes an event and a thread. NULL if the file has not defined that event. */
SampleSeries *capture_state_take_series(CaptureState *state, Fields *fields, gboolean is_summed);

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

/* FALSE if the record makes no sense. One of an unknown type is skipped. */
gboolean capture_state_apply(CaptureState *state, guint64 type, Fields *fields);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CaptureState, capture_state_free)
