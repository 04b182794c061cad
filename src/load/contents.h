/* Reads a data file into memory, without the run of zeros that a crash can leave at its end. */
#pragma once

#include "import/formats.h"

/* The part of the file's `size` that is worth reading. Some of the zeros count, so that the reader
 * finds the damage. */
guint64 contents_measure(const char *path, const Format *format, guint64 size);

/* The bytes are followed by a NUL. */
char *contents_read(const char *path, const Format *format, gsize *size, GError **error);
