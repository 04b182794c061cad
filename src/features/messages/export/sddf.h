/* Writes a message trace as pure ASCII SDDF: the line that names the format, all descriptors, and
 * then the records in order of time. */
#pragma once

#include "query/query.h"

#include <stdio.h>

/* Fails only if there is no trace; the caller checks the stream. */
gboolean sddf_write(const Query *query, FILE *output, GError **error);
