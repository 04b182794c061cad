/* The table of file formats. A file is known by its content, never by its name. */
#pragma once

#include "import/formats.h"

/* NULL past the end of the table. */
const Format *format_in_row(guint row);

/* NULL if no format claims it. */
const Format *format_recognise(const Input *head);

/* Ours before the foreign ones, and those in the order of the table. */
gboolean format_is_preferred(const Format *format, const Format *other);
