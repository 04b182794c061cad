/* Makes calls and transfers of a task's cues, whatever of them is missing or out of place. */
#pragma once

#include "formats/trace/script.h"

/* The cues are in order of time. `start` is when the lane's process started, on their clock. */
void player_play(Lane *lane, const GArray *cues, double start);
