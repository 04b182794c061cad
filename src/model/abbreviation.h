/* Shortens C++ names so that what tells them apart is the last to go. Cut in the middle, a long one
 * would keep only its outermost namespace and the end of its parameters. */
#pragma once

#include <glib.h>

/* The next shorter form: without template arguments, then parameters, then outer scopes, then any
 * scope, then the marks of all that. NULL if there is none, as for any text that is no such name.
 */
char *abbreviate_once(const char *name);

/* The longest form of at most so many characters, cut in the middle if need be. */
char *abbreviate_to(const char *name, guint characters);
