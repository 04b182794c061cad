/* Tells functions whose equal code the linker has folded from the aliases of one function. */
#pragma once

#include "binary/routine_index.h"

/* `symbols` begin at one address. NULL if they are all one function. */
char *shared_code_name(const Routine *symbols, guint count, gboolean may_be_fortran);
