#include "model/text.h"

#include <string.h>

#define ELLIPSIS "..."

const char *strings_bytes(Strings *strings, const char *bytes)
{
    return bytes != NULL ? g_string_chunk_insert_const(strings, bytes) : NULL;
}

char *text_make_printable(const char *bytes)
{
    char *text = g_utf8_make_valid(bytes, -1);

    /* Control characters would break rows apart, or drive the terminal. */
    for (char *next = text; *next != '\0'; next++) {
        if (g_ascii_iscntrl(*next))
            *next = ' ';
    }
    return text;
}

const char *strings_text(Strings *strings, const char *bytes)
{
    if (bytes == NULL)
        return NULL;

    g_autofree char *text = text_make_printable(bytes);
    return strings_bytes(strings, text);
}

const char *text_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

char *text_shorten(const char *text, guint characters)
{
    glong length = g_utf8_strlen(text, -1);
    if (length <= characters || characters <= strlen(ELLIPSIS))
        return g_strdup(text);

    glong kept = (glong)(characters - strlen(ELLIPSIS));
    g_autofree char *start = g_utf8_substring(text, 0, kept - kept / 2);
    return g_strconcat(start, ELLIPSIS, g_utf8_offset_to_pointer(text, length - kept / 2), NULL);
}

char *text_hexadecimal(const guint8 *bytes, gsize size)
{
    GString *text = g_string_sized_new(2 * size);
    for (gsize i = 0; i < size; i++)
        g_string_append_printf(text, "%02x", bytes[i]);
    return g_string_free(text, FALSE);
}
