/* The buttons and the slider that move a trace's time cursor. Playing goes on from view to view. */
#pragma once

#include "charts/trace/scene.h"
#include "vprof/page.h"

#define VPROF_TYPE_PLAYBACK (vprof_playback_get_type())
G_DECLARE_FINAL_TYPE(VprofPlayback, vprof_playback, VPROF, PLAYBACK, GtkBox)

/* It is to be one of the page's controls. */
GtkWidget *vprof_playback_new(VprofPage *page, Scene *scene);

/* After something else has moved the cursor. */
void vprof_playback_follow(VprofPlayback *self);
