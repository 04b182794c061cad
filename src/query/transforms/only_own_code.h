/* Charges libraries and the language's runtime, inlined or not, to the user's line that called
 * them. */
#pragma once

#include "query/transforms/transform.h"

extern const Transform only_own_code_transform;

gboolean only_own_code_keeps(const Code *code, const Site *site);
