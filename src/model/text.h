/* Keeps one copy of each string, so that equal strings have equal pointers. */
#pragma once

#include <glib.h>

#define TEXT_REPLACEMENT_CHARACTER "\xef\xbf\xbd"

typedef GStringChunk Strings;

/* For paths that will be opened: the bytes stay as they are. NULL gives NULL. */
const char *strings_bytes(Strings *strings, const char *bytes);

/* For everything that is shown: valid UTF-8, on one line. NULL gives NULL. */
const char *strings_text(Strings *strings, const char *bytes);

/* What strings_text() keeps, as a string of the caller's own. An ASCII control becomes a space.
 * Other controls, noncharacters and bytes that are not UTF-8 become the replacement character. */
char *text_make_printable(const char *bytes);

/* The same, for text in which some ASCII controls, such as "\n", have a meaning. */
char *text_make_printable_keeping(const char *bytes, const char *kept_controls);

/* Where the text of a UTF-8 file begins. */
const char *text_after_byte_order_mark(const char *bytes, gsize size);
gboolean text_is_marked_as_utf16(const char *bytes, gsize size);

/* The part of a path after its last slash. */
const char *text_base_name(const char *path);

/* At most `characters` long, cut in the middle. */
char *text_shorten(const char *text, guint characters);

char *text_hexadecimal(const guint8 *bytes, gsize size);
