/* Keeps what ran under the function that a user means by --within. */
#pragma once

#include "query/transforms/transform.h"

extern const Transform within_transform;

/* Whether that is its name without the class or module, or in another letter case. */
gboolean within_is_short_name(const char *given, const Function *function);

/* Where no function has just that name, but one has it without its class or module or in another
 * letter case, changes the filter to that one. Fails if there is none, or several. */
gboolean within_resolve(Filter *filter, const Code *code, GError **error);
