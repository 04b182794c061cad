/* What makes a page the source view: the source and the disassembly of the page's selection in
 * place of a chart, and the controls for them. */
#pragma once

#include "apps/vprof/page/page.h"

#define VPROF_TYPE_SOURCE_PANE (vprof_source_pane_get_type())
G_DECLARE_FINAL_TYPE(VprofSourcePane, vprof_source_pane, VPROF, SOURCE_PANE, GtkBox)

typedef struct {
    guint routine; /* The hash of its name, since newer data has other ids. */
    double scroll;
} SourcePosition;

/* Coming back takes effect if the same routine is the first to be shown. */
SourcePosition vprof_source_pane_get_position(VprofSourcePane *self);
void vprof_source_pane_return_to(VprofSourcePane *self, SourcePosition position);

void source_pane_add_to(VprofPage *page, const ViewOptions *options);
