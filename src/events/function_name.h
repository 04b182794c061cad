/* Tells whether a symbol is the function that a user has named, without a demangler. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* "step" and "solver::step" both name solver::step(int) in C++, and step in the Fortran module
 * solver. Clones that the compiler has specialised match; pieces that it has split off do not. */
bool function_name_matches(const char *given, const char *symbol);

/* The name by which a user would give it. False if it has none, or it does not fit. */
bool function_name_spell(const char *symbol, char *name, size_t capacity);
