/* Pairs receives with sends. MPI and PVM both promise that messages with the same sender, receiver,
 * context and tag do not overtake each other, so the nth receive posted gets the nth sent. */
#pragma once

#include "model/profile.h"

/* Lanes must be in order of job and address. Warns of what stays unmatched. */
void matching_pair_transfers(Profile *profile);
