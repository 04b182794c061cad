/* Makes widgets of the controls that a view describes. */
#pragma once

#include "apps/vprof/page/page.h"

void controls_add(VprofPage *page, const View *view);
