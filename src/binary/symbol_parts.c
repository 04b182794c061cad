#include "binary/symbol_parts.h"

#define RUST_HASH_MARK "17h"

enum {
    RUST_HASH_DIGITS = 16,
};

static gboolean is_clone_mark(const char *part)
{
    static const char *const clones[] = {"constprop",   "isra",    "part",    "cold", "localalias",
                                         "specialized", "argprom", "argelim", NULL};
    static const char *const coroutine_parts[] = {"actor", "resume", "destroy", "cleanup", NULL};
    return g_strv_contains(clones, part) || g_strv_contains(coroutine_parts, part);
}

/* These come before the number of a local function that had to be made unique. */
static gboolean is_renaming_mark(const char *part)
{
    return g_strv_contains((const char *[]){"lto_priv", "llvm", "__uniq", NULL}, part);
}

static gboolean is_rust_hash(const char *text)
{
    if (!g_str_has_prefix(text, RUST_HASH_MARK))
        return FALSE;

    const char *digits = text + strlen(RUST_HASH_MARK);
    return strspn(digits, "0123456789abcdef") == RUST_HASH_DIGITS &&
           digits[RUST_HASH_DIGITS] == 'E';
}

gsize symbol_length_without_hash(const char *stem, gsize length)
{
    gsize ending = strlen(RUST_HASH_MARK "E") + RUST_HASH_DIGITS;
    return length > ending && is_rust_hash(stem + length - ending) ? length - ending : length;
}

/* Rust has dots within its names. */
static gsize measure_stem(const char *symbol)
{
    const char *hash = g_str_has_prefix(symbol, "_ZN") ? strstr(symbol, RUST_HASH_MARK) : NULL;
    while (hash != NULL && !is_rust_hash(hash))
        hash = strstr(hash + 1, RUST_HASH_MARK);

    gsize dotted = hash != NULL ? hash - symbol : 0;
    return dotted + strcspn(symbol + dotted, ".");
}

/* g++ makes a coroutine's body a function of its frame, and names the frame's type after the
 * coroutine's own symbol: _Z4workPZ4workiE14_Z4worki.Frame.actor. NULL for any other. */
static char *find_coroutine(const char *stem, const char *rest)
{
    static const char frame[] = ".Frame";
    if (!g_str_has_prefix(stem, "_Z") || g_ascii_strncasecmp(rest, frame, strlen(frame)) != 0)
        return NULL;

    for (const char *end = strchr(stem, 'E'); end != NULL; end = strchr(end + 1, 'E')) {
        char *name = NULL;
        guint64 length = g_ascii_strtoull(end + 1, &name, 10);
        if (name > end + 1 && length == strlen(name) + strlen(frame))
            return g_strdup(name);
    }
    return NULL;
}

static void split_ending(SymbolParts *parts, const char *ending)
{
    g_auto(GStrv) words = g_strsplit(*ending == '.' ? ending + 1 : ending, ".", -1);
    GString *number = g_string_new(NULL);
    GString *suffix = g_string_new(NULL);
    GString *target = number; /* Where digits go; nowhere after a clone's mark. */

    for (char **word = words; *word != NULL; word++) {
        gboolean is_mark = **word != '\0' && !g_ascii_isdigit(**word);
        if (is_mark && is_renaming_mark(*word)) {
            target = parts->is_derived ? NULL : number;
        } else if (is_mark) {
            target = is_clone_mark(*word) ? NULL : suffix;
            parts->is_derived = TRUE;
        }
        if (target != NULL)
            g_string_append_printf(target, ".%s", *word);
    }
    parts->number = g_string_free(number, FALSE);
    parts->suffix = g_string_free(suffix, FALSE);
}

SymbolParts symbol_parts_split(const char *symbol)
{
    /* A version may follow, as in "memcpy@@GLIBC_2.14". */
    g_autofree char *unversioned = g_strndup(symbol, strcspn(symbol, "@"));
    gsize stem_length = measure_stem(unversioned);
    if (stem_length == 0)
        return (SymbolParts){g_strdup(symbol), g_strdup(""), g_strdup("")};

    SymbolParts parts = {g_strndup(unversioned, stem_length)};
    const char *ending = unversioned + stem_length;
    char *coroutine = find_coroutine(parts.stem, ending);
    if (coroutine != NULL) {
        g_free(parts.stem);
        parts.stem = coroutine;
        ending += 1 + strcspn(ending + 1, ".");
    }
    split_ending(&parts, ending);
    return parts;
}

void symbol_parts_clear(SymbolParts *parts)
{
    g_free(parts->stem);
    g_free(parts->number);
    g_free(parts->suffix);
}

gboolean symbol_is_obsolete(const char *symbol)
{
    return strchr(symbol, '@') != NULL && strstr(symbol, "@@") == NULL;
}
