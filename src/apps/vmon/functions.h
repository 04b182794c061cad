/* Searches a program's file, and its libraries', for a function. */
#pragma once

#include <glib.h>

typedef struct {
    gboolean is_found;
    gboolean is_inlined;    /* In some places, or in all. */
    gboolean is_conclusive; /* The file is a user's own program, and not a launcher or a script. */
    GPtrArray *near_names;  /* The nearest first. */
} FunctionSearch;

FunctionSearch *function_search_new(const char *program, const char *name);
void function_search_free(FunctionSearch *search);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FunctionSearch, function_search_free)
