/* Asks for a file's name, and exports an open run into it. */
#pragma once

#include "apps/vprof/run/run_view.h"

/* The view as it is zoomed, sorted and searched. */
void exporting_ask_for_view(VprofRunView *run_view);

/* Every view that has data, under the current filter. It is made in the background. */
void exporting_ask_for_all_views(VprofRunView *run_view);

/* `ending` is that of the name that is proposed, as ".pdf". */
void exporting_ask_for_report(VprofRunView *run_view, const char *ending);
