/* Keeps one copy of each string, so that equal strings have equal pointers. */
#pragma once

#include <glib.h>

typedef GStringChunk Strings;

/* For paths that will be opened: the bytes stay as they are. NULL gives NULL. */
const char *strings_bytes(Strings *strings, const char *bytes);

/* For everything that is shown: valid UTF-8, on one line. NULL gives NULL. */
const char *strings_text(Strings *strings, const char *bytes);

/* What strings_text() keeps, as a string of the caller's own. */
char *text_make_printable(const char *bytes);

/* The part of a path after its last slash. */
const char *text_base_name(const char *path);

/* At most `characters` long, cut in the middle. */
char *text_shorten(const char *text, guint characters);

char *text_hexadecimal(const guint8 *bytes, gsize size);
