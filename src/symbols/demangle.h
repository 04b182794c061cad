/* Turns linker symbols back into the names of the source. */
#pragma once

#include <glib.h>

/* Gives "solver::step(int)" for C++ and "mod::sub" for Fortran. The compiler's clones (.constprop,
 * .isra, .part, .cold) get their original's name. `may_be_fortran` drops a trailing underscore. */
char *demangle(const char *symbol, gboolean may_be_fortran);
