/* Takes a linker symbol apart into the function's name and what compilers append to it. */
#pragma once

#include <glib.h>

/* Of "inner.1._omp_fn.0.cold": the stem "inner", the number ".1" and the suffix "._omp_fn.0". */
typedef struct {
    char *stem;   /* Still mangled. */
    char *number; /* Tells a local function from its namesakes; often "". */
    char *suffix; /* Names other code than the stem's own; often "". */

    /* It is a clone or an outlined part, which is local even if its function is not. */
    gboolean is_derived;
} SymbolParts;

SymbolParts symbol_parts_split(const char *symbol);
void symbol_parts_clear(SymbolParts *parts);

/* rustc ends a symbol with "17h", a hash and "E". Gives the length without those. */
gsize symbol_length_without_hash(const char *stem, gsize length);

/* "cfree@GLIBC_2.2.5" is, and "free@@GLIBC_2.2.5" is not. */
gboolean symbol_is_obsolete(const char *symbol);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SymbolParts, symbol_parts_clear)
