/* Between fork and exec a child shows all of its parent's memory, which is no part of the program
 * that it goes on as. */
#pragma once

#include "model/profile.h"

/* Takes that out of the readings and the peak, unless the child has added much to it first. */
void inherited_memory_drop(Profile *profile);
