#include "apps/vmon/triggers.h"

#include "apps/command/startup.h"
#include "apps/vmon/functions.h"
#include "events/kernel_events.h"
#include "model/error.h"

#include <glib/gi18n.h>
#include <unistd.h>

static gboolean check_breakpoints(const char *name, GError **error)
{
    int descriptor = kernel_breakpoint_open((uintptr_t)check_breakpoints, false);
    if (descriptor >= 0) {
        close(descriptor);
        return TRUE;
    }
    return vprof_fail(error, VPROF_ERROR_INPUT,
                      _("a trigger needs the processor's breakpoints (%s). Record the whole run "
                        "instead, and look at it with: cprof --within %s"),
                      _(kernel_event_explain(-descriptor)), name);
}

static gboolean check_function(const char *program, const char *name, GError **error)
{
    g_autoptr(FunctionSearch) search = function_search_new(program, name);

    if (search->is_found && search->is_inlined)
        startup_say(_("%s is also inlined in places, and calls from those are not seen; --within "
                      "sees them all"),
                    name);
    if (search->is_found || !search->is_conclusive)
        return TRUE;

    if (search->is_inlined)
        return vprof_fail(error, VPROF_ERROR_INPUT,
                          _("the compiler has inlined %s everywhere, so it has no entry to watch. "
                            "Mark it noinline, or record the whole run and use: cprof --within %s"),
                          name, name);
    if (search->near_names->len == 0)
        return vprof_fail(error, VPROF_ERROR_INPUT, _("%s and its libraries have no function %s"),
                          program, name);

    g_ptr_array_add(search->near_names, NULL);
    g_autofree char *near = g_strjoinv(", ", (char **)search->near_names->pdata);
    return vprof_fail(error, VPROF_ERROR_INPUT,
                      _("%s and its libraries have no function %s; did you mean: %s?"), program,
                      name, near);
}

gboolean triggers_check(const Options *options, GError **error)
{
    const char *const names[] = {options->trigger, options->start, options->stop};

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        if (names[i] != NULL && (!check_function(options->command[0], names[i], error) ||
                                 !check_breakpoints(names[i], error)))
            return FALSE;
    }
    return TRUE;
}
