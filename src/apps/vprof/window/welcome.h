/* What an empty window offers: recording, opening, the demo, and the recent runs. */
#pragma once

#include <adwaita.h>

#define VPROF_TYPE_WELCOME (vprof_welcome_get_type())
G_DECLARE_FINAL_TYPE(VprofWelcome, vprof_welcome, VPROF, WELCOME, AdwBin)
