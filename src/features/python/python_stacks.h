/* Takes the interpreter's own frames out of the stacks, so that their time is the Python line's,
 * and makes one frame of the machinery of each import. */
#pragma once

#include "model/profile.h"

/* Not translated, since scripts see them as the names of functions. */
#define PYTHON_INTERPRETER_ROUTINE "[Python interpreter]"
#define PYTHON_IMPORT_ROUTINE "[import]"

void python_prepare_stacks(Profile *profile);

gboolean python_is_import_machinery(const char *path);

static inline gboolean python_is_users_script(const Module *module)
{
    return module->kind == MODULE_SCRIPT && module->category == CATEGORY_PROGRAM;
}
