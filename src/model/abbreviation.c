#include "model/abbreviation.h"

#include "model/text.h"

#include <string.h>

#define OMISSION "…"
#define OPERATOR "operator"

static gboolean is_in_identifier(char letter)
{
    return g_ascii_isalnum(letter) || letter == '_';
}

/* A whole identifier or one other byte. "operator<<" and its like are one, since their brackets do
 * not pair up. */
static gsize token_length(const char *text)
{
    gsize length = 0;
    while (is_in_identifier(text[length]))
        length++;
    if (length != strlen(OPERATOR) || !g_str_has_prefix(text, OPERATOR))
        return MAX(length, 1);

    const char *symbol = text + length;
    if (g_str_has_prefix(symbol, "()"))
        return length + strlen("()");
    return length + strspn(symbol, *symbol == '<' ? "<=>" : "=>-");
}

/* Only brackets that cling to a name count, and so "solve (cg.c:12)" keeps its own. */
static gboolean clings(const char *name, const char *bracket)
{
    if (bracket - name >= 2 && bracket[-1] == ' ' && bracket[-2] == '<')
        return TRUE; /* As in "operator< <int>". */
    return bracket > name && bracket[-1] != ' ' && bracket[-1] != ':';
}

/* NULL if the bracket at `open` is never closed. */
static const char *find_closing(const char *open, char closing)
{
    guint depth = 0;
    for (const char *at = open; *at != '\0'; at += token_length(at)) {
        if (*at == *open)
            depth++;
        else if (*at == closing && --depth == 0)
            return at;
    }
    return NULL;
}

static char *empty_brackets(const char *name, char opening, char closing)
{
    g_autoptr(GString) shorter = g_string_new(NULL);
    for (const char *at = name; *at != '\0';) {
        if (*at != opening || !clings(name, at)) {
            g_string_append_len(shorter, at, (gssize)token_length(at));
            at += token_length(at);
            continue;
        }

        const char *end = find_closing(at, closing);
        if (end == NULL)
            return NULL;
        g_string_append_printf(shorter, "%c%s%c", opening, end > at + 1 ? OMISSION : "", closing);
        at = end + 1;
    }
    return strcmp(shorter->str, name) != 0 ? g_strdup(shorter->str) : NULL;
}

/* A lambda or an operator says nothing without the scope before it. */
static gboolean needs_its_scope(const char *part)
{
    return *part == '{' || g_str_has_prefix(part, OPERATOR);
}

/* Keeps so many of the last parts between "::". */
static char *drop_scopes(const char *name, guint kept)
{
    const char *end = name + strlen(name);
    while (kept > 0 && (end = g_strrstr_len(name, end - name, "::")) != NULL)
        kept -= needs_its_scope(end + 2) ? 0 : 1;

    gboolean is_shorter = end != NULL && end > name + strlen(OMISSION);
    return is_shorter ? g_strconcat(OMISSION, end, NULL) : NULL;
}

static char *drop_omissions(const char *name)
{
    static const char *const omissions[] = {OMISSION "::", "<" OMISSION ">", "(" OMISSION ")"};
    g_autoptr(GString) shorter = g_string_new(name);
    guint count = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(omissions); i++)
        count += g_string_replace(shorter, omissions[i], "", 0);
    return count > 0 ? g_strdup(shorter->str) : NULL;
}

char *abbreviate_once(const char *name)
{
    char *shorter = empty_brackets(name, '<', '>');
    if (shorter == NULL)
        shorter = empty_brackets(name, '(', ')');
    if (shorter == NULL)
        shorter = drop_scopes(name, 2);
    if (shorter == NULL)
        shorter = drop_scopes(name, 1);
    return shorter != NULL ? shorter : drop_omissions(name);
}

char *abbreviate_to(const char *name, guint characters)
{
    g_autofree char *form = g_strdup(name);
    for (char *shorter;
         g_utf8_strlen(form, -1) > characters && (shorter = abbreviate_once(form)) != NULL;) {
        g_free(form);
        form = shorter;
    }
    return text_shorten(form, characters);
}
