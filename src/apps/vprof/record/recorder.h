/* Runs a recording, and shows its output and a button to stop it. It is hidden until then.
 * "ended" is emitted when the program has. */
#pragma once

#include "apps/vprof/record/record_plan.h"

#include <gtk/gtk.h>

#define VPROF_TYPE_RECORDER (vprof_recorder_get_type())
G_DECLARE_FINAL_TYPE(VprofRecorder, vprof_recorder, VPROF, RECORDER, GtkBox)

/* Not while it is running. If it is destroyed meanwhile, it stops the program. */
gboolean vprof_recorder_start(VprofRecorder *self, const RecordPlan *plan, GError **error);
gboolean vprof_recorder_is_running(VprofRecorder *self);
