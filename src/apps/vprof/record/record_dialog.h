/* Asks what to record. It remembers the answers, apart from the environment, which may hold
 * secrets. */
#pragma once

#include "apps/vprof/record/record_plan.h"

#include <adwaita.h>

#define VPROF_TYPE_RECORD_DIALOG (vprof_record_dialog_get_type())
G_DECLARE_FINAL_TYPE(VprofRecordDialog, vprof_record_dialog, VPROF, RECORD_DIALOG, AdwWindow)

/* If this fails, the dialog stays and shows why. */
typedef gboolean (*RecordStart)(GtkWindow *parent, const RecordPlan *plan, GError **error);

void vprof_record_dialog_show(GtkWindow *parent, RecordStart start);
