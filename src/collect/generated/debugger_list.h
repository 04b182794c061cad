/* Reads the list of object files that LLVM, and so numba and Julia, keep in memory for debuggers:
 * GDB's JIT interface. For the writer thread. */
#pragma once

#include "collect/runtime/system/mappings.h"

/* Looks for such a list in the file, once. */
void debugger_list_look_in(const Mapping *mapping);

/* Adds the routines of the objects that are new. */
void debugger_list_read(void);
