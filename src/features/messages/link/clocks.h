/* Puts all lanes on the run's clock.
 *
 * No message arrives before it is sent, and nobody leaves a barrier before all have entered. That
 * bounds the difference between two clocks from both sides, without a single message of our own. A
 * clock within its bounds is left alone; any other is moved to their middle. */
#pragma once

#include "model/profile.h"

/* Needs the partners and the collectives. Moves a process together with its lanes. */
void clocks_align(Profile *profile);

/* Warns of every correction that was made. */
void clocks_report(Profile *profile);
