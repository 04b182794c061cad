#include "analysis/activity.h"

#include <glib/gi18n.h>

/* MPI reserves both prefixes, in any case, so no routine of the user's has them. */
static gboolean is_mpi_call(const char *name)
{
    return g_ascii_strncasecmp(name, "MPI_", strlen("MPI_")) == 0 ||
           g_ascii_strncasecmp(name, "PMPI_", strlen("PMPI_")) == 0;
}

/* Their own threads are under no MPI call. */
static gboolean is_part_of_mpi(const Module *module)
{
    static const char *const stems[] = {"libmpi.", "libmpich.", "libopen-pal.", "libopen-rte.",
                                        "libpmix."};

    for (gsize i = 0; i < G_N_ELEMENTS(stems); i++) {
        if (g_str_has_prefix(module->name, stems[i]))
            return TRUE;
    }
    return FALSE;
}

static Activity activity_at(const Code *code, LocationId location, const gboolean *mpi_modules)
{
    if (mpi_modules[code_location(code, location)->module])
        return ACTIVITY_IN_MPI;

    Marker marker = code_marker_at(code, location);
    if (marker_is_wait(marker))
        return ACTIVITY_WAITING;

    const Function *function = code_function(code, code_outermost_site(code, location)->function);
    return is_mpi_call(function->name) ? ACTIVITY_IN_MPI : ACTIVITY_WORKING;
}

Activity *activities_by_stack(const Code *code)
{
    Activity *activities = g_new(Activity, code->stacks->len);
    g_autofree gboolean *mpi_modules = g_new(gboolean, code->modules->len);
    for (ModuleId id = 0; id < code->modules->len; id++)
        mpi_modules[id] = is_part_of_mpi(code_module(code, id));

    for (StackId id = 0; id < code->stacks->len; id++) {
        const Stack *stack = code_stack(code, id);
        gboolean is_in_mpi = stack->parent != NO_ID && activities[stack->parent] == ACTIVITY_IN_MPI;
        activities[id] =
            is_in_mpi ? ACTIVITY_IN_MPI : activity_at(code, stack->location, mpi_modules);
    }
    return activities;
}

gboolean activity_is_wait(const Code *code, FunctionId function)
{
    for (Marker marker = 0; marker < MARKER_COUNT && code_is_marker(code, function); marker++) {
        if (strcmp(code_function(code, function)->name, marker_name(marker)) == 0)
            return marker_is_wait(marker);
    }
    return FALSE;
}

const char *activity_title(Activity activity)
{
    if (activity == ACTIVITY_WAITING)
        return _("Waiting");
    return activity == ACTIVITY_IN_MPI ? _("In MPI") : _("Computing");
}
