#include "query/script_name.h"

#include <string.h>

static gboolean is_python(const Process *process)
{
    return g_str_has_prefix(process_name(process), "python") &&
           g_regex_match_simple("^python[0-9.]*[dmt]*$", process_name(process), G_REGEX_RAW, 0);
}

/* The arguments are recorded with spaces between them, so a path with a space is several words.
 * A first word that is not clearly a script may be just a piece of one. */
static char *name_of_script(char **words)
{
    gboolean is_whole = g_str_has_suffix(words[0], ".py") || words[1] == NULL || *words[1] == '-' ||
                        strstr(words[0], "/bin/") != NULL;
    return is_whole && *words[0] != '\0' ? g_path_get_basename(words[0]) : NULL;
}

char *script_name_of(const Process *process)
{
    if (process->command == NULL || *process->command == '\0' || !is_python(process))
        return NULL;

    g_auto(GStrv) words = g_strsplit(process->command, " ", -1);
    for (char **word = words + 1; *word != NULL; word++) {
        if (**word != '-')
            return name_of_script(word);
        if (strcmp(*word, "-") == 0)
            return NULL;
        if (g_str_has_prefix(*word, "--"))
            continue;

        /* These options take a value, in the rest of the word or in the next one. */
        const char *option = strpbrk(*word, "cmWX");
        if (option == NULL)
            continue;
        const char *value = option[1] != '\0' ? option + 1 : *++word;
        if (value == NULL || *option == 'c')
            return NULL;
        if (*option == 'm')
            return g_strdup(value);
    }
    return NULL;
}
