/* How the user has set a page up, so that it can look the same when it is made anew for another
 * filter or for newer data. */
#pragma once

#include "apps/vprof/page/page.h"

typedef struct PageState PageState;

PageState *page_state_new(VprofPage *page);
void page_state_free(PageState *state);

/* The zoom only comes back under the same filter. */
void page_state_apply(const PageState *state, VprofPage *page);
