/* The buttons and the slider that move a trace's time cursor. Playing goes on from view to view. */
#pragma once

#include "apps/vprof/page/page.h"

#define VPROF_TYPE_PLAYBACK (vprof_playback_get_type())
G_DECLARE_FINAL_TYPE(VprofPlayback, vprof_playback, VPROF, PLAYBACK, GtkBox)

/* For a page whose chart has a playhead. */
void playback_add_to(VprofPage *page);
