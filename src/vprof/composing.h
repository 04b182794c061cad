/* Composes a view in the background. */
#pragma once

#include "report/views.h"
#include "vprof/background.h"

/* `done` is given the Document. */
void composing_start(BackgroundJob **slot, const View *view, const Analysis *analysis,
                     const ViewOptions *options, BackgroundDone done, gpointer owner);
