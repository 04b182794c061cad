/* Writes a user's text so that a terminal can show it. Signal-safe. */
#pragma once

#include "format/buffer.h"

/* Printable UTF-8 stays as it is, except for the ASCII characters in `also_escaped`. Every other
 * byte becomes an octal escape, as "\033". */
void escape_add(Buffer *buffer, const char *text, size_t size, const char *also_escaped);
