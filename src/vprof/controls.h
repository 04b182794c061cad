/* The controls that particular views have above their chart or table. */
#pragma once

#include "vprof/page.h"

/* Does nothing for a view that has none. */
void controls_add(VprofPage *page, const View *view, const ViewOptions *options);
