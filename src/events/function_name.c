#include "events/function_name.h"

#include "format/buffer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    NAME_SIZE = 1024,
};

static bool is_whole_function(const char *suffix)
{
    static const char *const pieces[] = {".cold", ".part", "._omp_", ".omp_", ".resolver"};

    for (size_t i = 0; i < sizeof pieces / sizeof *pieces; i++) {
        if (strstr(suffix, pieces[i]) != NULL)
            return false;
    }
    return true;
}

/* A length and that many letters. `name` may be NULL. Returns what follows. */
static const char *take_identifier(const char *mangled, Buffer *name)
{
    char *letters = NULL;
    size_t length = strtoul(mangled, &letters, 10);
    length = strnlen(letters, length);

    if (name != NULL && name->length > 0)
        buffer_add_text(name, "::");
    if (name != NULL)
        buffer_add(name, letters, length);
    return letters + length;
}

/* Enough of the grammar to find where the usual template arguments end. */
static const char *skip_template_arguments(const char *mangled)
{
    int depth = 0;
    do {
        if (isdigit((unsigned char)*mangled)) {
            mangled = take_identifier(mangled, NULL);
        } else if (*mangled == 'L') {
            mangled += strcspn(mangled, "E");
            mangled += *mangled != '\0';
        } else if ((*mangled == 'S' || *mangled == 'T') && !islower((unsigned char)mangled[1])) {
            mangled += strcspn(mangled, "_");
        } else {
            depth += (strchr("INXJF", *mangled) != NULL) - (*mangled == 'E');
            mangled++;
        }
    } while (depth > 0 && *mangled != '\0');
    return mangled;
}

/* Leaves the name empty for constructors, operators and the like. */
static void spell_cplusplus(const char *mangled, Buffer *name)
{
    bool is_nested = *mangled == 'N';
    mangled += is_nested ? strspn(mangled, "NVKRO") : 0;

    for (;;) {
        mangled += *mangled == 'L';
        if (!isdigit((unsigned char)*mangled))
            break;
        mangled = take_identifier(mangled, name);
        if (!is_nested)
            return;
        if (*mangled == 'B')
            mangled = take_identifier(mangled + 1, NULL);
        if (*mangled == 'I')
            mangled = skip_template_arguments(mangled);
    }
    if (*mangled != 'E')
        buffer_clear(name);
}

/* Returns whether its letter case matters. */
static bool spell(const char *symbol, size_t length, Buffer *name)
{
    const char *module_end = strstr(symbol, "_MOD_");

    if (strncmp(symbol, "_Z", 2) == 0) {
        spell_cplusplus(symbol + 2, name);
        return true;
    }
    if (strncmp(symbol, "__", 2) == 0 && module_end > symbol + 2 && module_end < symbol + length) {
        const char *routine = module_end + strlen("_MOD_");
        buffer_add(name, symbol + 2, (size_t)(module_end - symbol - 2));
        buffer_add_text(name, "::");
        buffer_add(name, routine, (size_t)(symbol + length - routine));
    } else if (length > 1 && symbol[length - 1] == '_') {
        buffer_add(name, symbol, length - 1);
    }
    return false;
}

/* Without parameters and template arguments, as spell() gives it. */
static void simplify(const char *wanted, Buffer *simple)
{
    for (int depth = 0; *wanted != '\0' && (*wanted != '(' || depth > 0); wanted++) {
        depth += *wanted == '<';
        if (depth == 0)
            buffer_add_char(simple, *wanted);
        depth -= *wanted == '>' && depth > 0;
    }
}

bool function_name_matches(const char *given, const char *symbol)
{
    char wanted[NAME_SIZE];
    Buffer simple = BUFFER_OVER(wanted);
    simplify(given, &simple);

    size_t wanted_length = simple.length;
    size_t stem_length = strcspn(symbol, ".@");
    if (wanted_length == 0 || !is_whole_function(symbol + stem_length))
        return false;
    if (wanted_length == stem_length && memcmp(wanted, symbol, stem_length) == 0)
        return true;

    char storage[NAME_SIZE];
    Buffer name = BUFFER_OVER(storage);
    bool has_case = spell(symbol, stem_length, &name);
    if (name.overflowed || name.length < wanted_length)
        return false;

    const char *ending = storage + name.length - wanted_length;
    return (ending == storage || ending[-1] == ':') &&
           (has_case ? strncmp : strncasecmp)(ending, wanted, wanted_length) == 0;
}

bool function_name_spell(const char *symbol, char *name, size_t capacity)
{
    size_t stem_length = strcspn(symbol, ".@");
    Buffer spelt = {.capacity = capacity};
    spelt.bytes = name;

    if (!spell(symbol, stem_length, &spelt) && spelt.length == 0)
        buffer_add(&spelt, symbol, stem_length);
    return spelt.length > 0 && buffer_as_text(&spelt) != NULL;
}
