#include "query/activity.h"

#include <glib/gi18n.h>

static Activity activity_at(const Code *code, FrameId frame)
{
    if (marker_is_wait(code_marker_at(code, frame)))
        return ACTIVITY_WAITING;
    return code_site_category(code, code_outermost_site(code, frame)) == CATEGORY_MPI
               ? ACTIVITY_IN_MPI
               : ACTIVITY_WORKING;
}

Activity *activities_by_stack(const Code *code)
{
    Activity *activities = g_new(Activity, code->stacks->len);
    g_autofree Activity *by_frame = g_new(Activity, code->frames->len);
    for (FrameId id = 0; id < code->frames->len; id++)
        by_frame[id] = activity_at(code, id);

    for (StackId id = 0; id < code->stacks->len; id++) {
        const Stack *stack = code_stack(code, id);
        gboolean is_in_mpi = stack->parent != NO_ID && activities[stack->parent] == ACTIVITY_IN_MPI;
        activities[id] = is_in_mpi ? ACTIVITY_IN_MPI : by_frame[stack->frame];
    }
    return activities;
}

gboolean activity_is_wait(const Code *code, FunctionId function)
{
    for (Marker marker = 0; marker < MARKER_COUNT && code_is_marker(code, function); marker++) {
        if (strcmp(code_function(code, function)->name, marker_name(marker)) == 0)
            return marker_is_wait(marker) || marker == MARKER_UNSEEN;
    }
    return FALSE;
}

const char *activity_title(Activity activity)
{
    if (activity == ACTIVITY_WAITING)
        return _("Waiting");
    return activity == ACTIVITY_IN_MPI ? _("In MPI") : _("Computing");
}
