/* Takes the interpreter's own frames out of the stacks, so that their time is the Python line's,
 * and makes one frame of the machinery of each import. */
#pragma once

#include "model/profile.h"

/* Not translated, since scripts see them as the names of functions. */
#define PYTHON_INTERPRETER_ROUTINE "[Python interpreter]"
#define PYTHON_IMPORT_ROUTINE "[import]"

void python_prepare_stacks(Profile *profile);
