#include "model/text.h"

#include <string.h>

#define ELLIPSIS "..."
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define LITTLE_ENDIAN_MARK "\xff\xfe"
#define BIG_ENDIAN_MARK "\xfe\xff"

const char *strings_bytes(Strings *strings, const char *bytes)
{
    return bytes != NULL ? g_string_chunk_insert_const(strings, bytes) : NULL;
}

/* These reorder the text around them, so that a row no longer reads as it was written. */
static gboolean is_direction_control(gunichar character)
{
    return character == 0x061c || character == 0x200e || character == 0x200f ||
           (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x206f);
}

/* cairo refuses these, and with them the whole document. */
static gboolean is_noncharacter(gunichar character)
{
    return (character >= 0xfdd0 && character <= 0xfdef) || (character & 0xfffe) == 0xfffe;
}

/* Controls would break rows apart, or drive the terminal. Not g_unichar_isprint(), which also turns
 * down the joiners that some scripts need, and letters that are newer than GLib. */
static gboolean is_printable(gunichar character)
{
    GUnicodeType type = g_unichar_type(character);
    return type != G_UNICODE_CONTROL && type != G_UNICODE_LINE_SEPARATOR &&
           type != G_UNICODE_PARAGRAPH_SEPARATOR && !is_direction_control(character) &&
           !is_noncharacter(character);
}

char *text_make_printable_keeping(const char *bytes, const char *kept_controls)
{
    g_autofree char *valid = g_utf8_make_valid(bytes, -1);
    GString *text = g_string_sized_new(strlen(valid));

    for (const char *next = valid; *next != '\0'; next = g_utf8_next_char(next)) {
        if (g_ascii_isprint(*next) || strchr(kept_controls, *next) != NULL)
            g_string_append_c(text, *next);
        else if (g_ascii_iscntrl(*next))
            g_string_append_c(text, ' ');
        else if (is_printable(g_utf8_get_char(next)))
            g_string_append_unichar(text, g_utf8_get_char(next));
        else
            g_string_append(text, TEXT_REPLACEMENT_CHARACTER);
    }
    return g_string_free(text, FALSE);
}

char *text_make_printable(const char *bytes)
{
    return text_make_printable_keeping(bytes, "");
}

const char *strings_text(Strings *strings, const char *bytes)
{
    if (bytes == NULL)
        return NULL;

    const char *end = bytes;
    while (g_ascii_isprint(*end))
        end++;
    if (*end == '\0')
        return strings_bytes(strings, bytes);

    g_autofree char *text = text_make_printable(bytes);
    return strings_bytes(strings, text);
}

static gboolean begins_with(const char *bytes, gsize size, const char *mark)
{
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

const char *text_after_byte_order_mark(const char *bytes, gsize size)
{
    return begins_with(bytes, size, BYTE_ORDER_MARK) ? bytes + strlen(BYTE_ORDER_MARK) : bytes;
}

gboolean text_is_marked_as_utf16(const char *bytes, gsize size)
{
    return begins_with(bytes, size, LITTLE_ENDIAN_MARK) ||
           begins_with(bytes, size, BIG_ENDIAN_MARK);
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
