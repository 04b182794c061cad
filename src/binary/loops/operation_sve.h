/* Arm's scalable vectors, by their encoding: capstone 4 does not know them. It tells the class of
 * work and the register that is written, and says nothing of addresses. */
#pragma once

#include "binary/loops/operation.h"

/* FALSE if the instruction is not one of SVE. */
gboolean operation_read_sve(guint32 word, Operation *operation);
