/* Composes a view in the background. */
#pragma once

#include "apps/vprof/background.h"
#include "features/composition.h"

/* `done` is given the Document. */
void composing_start(BackgroundJob **slot, const View *view, const Query *query,
                     const ViewOptions *options, BackgroundDone done, gpointer owner);
