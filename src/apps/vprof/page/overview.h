/* The first screen: the time budget, the findings, two small charts, and the facts.
 * A link activates "run.show-evidence", "run.show-line" or "run.show", and a pick in the pie
 * "run.select". */
#pragma once

#include "query/query.h"

#include <adwaita.h>

#define VPROF_TYPE_OVERVIEW (vprof_overview_get_type())
G_DECLARE_FINAL_TYPE(VprofOverview, vprof_overview, VPROF, OVERVIEW, AdwBin)

/* Borrows the query. */
GtkWidget *vprof_overview_new(const Query *query);

/* In the pie. NO_ID stands for no selection. */
void vprof_overview_select(VprofOverview *self, FunctionId function);

/* For one that takes the place of another. */
void vprof_overview_scroll_like(VprofOverview *self, VprofOverview *other);
