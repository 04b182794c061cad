/* Turns the symbols that just-in-time compilers make into the names that their users wrote. */
#pragma once

#include <glib.h>

/* All the versions that a compiler has made of one function get the same name. */
char *generated_source_name(const char *symbol);
