/* Beside a view: the selected routine's cost, callers, callees and lines. Without a selection it
 * shows the hottest routine. "chosen" is emitted with the Site of a row that the user activates. */
#pragma once

#include "apps/vprof/run/run.h"

#include <adwaita.h>

enum {
    ROUTINE_PANEL_WIDTH = 250,
};

#define VPROF_TYPE_ROUTINE_PANEL (vprof_routine_panel_get_type())
G_DECLARE_FINAL_TYPE(VprofRoutinePanel, vprof_routine_panel, VPROF, ROUTINE_PANEL, AdwBin)

/* `function` may be NO_ID. The work waits until the panel is on screen. */
void vprof_routine_panel_show(VprofRoutinePanel *self, Run *run, FunctionId function);
