/* What makes a page the source view: the source and the disassembly of the page's selection in
 * place of a chart, and the controls for them. */
#pragma once

#include "vprof/page.h"

#define VPROF_TYPE_SOURCE_PANE (vprof_source_pane_get_type())
G_DECLARE_FINAL_TYPE(VprofSourcePane, vprof_source_pane, VPROF, SOURCE_PANE, GtkBox)

void source_pane_add_to(VprofPage *page, const ViewOptions *options);
