/* Turns linker symbols back into the names of the source. */
#pragma once

#include <glib.h>

/* Beyond these, a C++ symbol stays as it is. The demangler works on the stack, and a thread needs
 * DEMANGLE_STACK_SIZE bytes of it for the longest. */
enum {
    DEMANGLE_LONGEST_SYMBOL = 128 * 1024,
    DEMANGLE_LONGEST_NAME = 1024 * 1024,
    DEMANGLE_STACK_SIZE = 32 * 1024 * 1024,
};

/* Ends the name of the stub through which a function of another file is called. */
#define PLT_SUFFIX "@plt"

/* Gives "solver::step(int)" for C++, and "mod::sub" for Fortran and Rust. The compiler's clones
 * (.constprop, .isra, .part, .cold) and the parts of a coroutine get their original's name.
 * `may_be_fortran` drops a trailing underscore. */
char *demangle(const char *symbol, gboolean may_be_fortran);

/* The same for the stem of SymbolParts. */
char *demangle_stem(const char *stem, gboolean may_be_fortran);

/* As by C++ or Rust. */
gboolean symbol_is_mangled(const char *symbol);
