#include "features/memory/namesakes.h"

enum {
    MOST_ARGUMENTS = 2,
    LONGEST_ARGUMENTS = 32,
};

/* The processes of one name. */
typedef struct {
    guint count;
    GHashTable *users; /* How many of them have each argument. */
} Namesakes;

static void namesakes_free(gpointer namesakes)
{
    g_hash_table_unref(((Namesakes *)namesakes)->users);
    g_free(namesakes);
}

/* The first is the program. */
static GStrv split_command(const Process *process)
{
    return g_strsplit(
        process->command != NULL && *process->command != '\0' ? process->command : " ", " ", -1);
}

static guint count_users(const Namesakes *namesakes, const char *argument)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(namesakes->users, argument));
}

static void add_process(GHashTable *by_name, const Process *process)
{
    Namesakes *namesakes = g_hash_table_lookup(by_name, process_name(process));
    if (namesakes == NULL) {
        namesakes = g_new0(Namesakes, 1);
        namesakes->users = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_hash_table_insert(by_name, (gpointer)process_name(process), namesakes);
    }
    namesakes->count++;

    g_auto(GStrv) words = split_command(process);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **word = words + 1; *word != NULL; word++) {
        if (g_hash_table_add(seen, *word))
            g_hash_table_insert(namesakes->users, g_strdup(*word),
                                GUINT_TO_POINTER(count_users(namesakes, *word) + 1));
    }
}

/* The first few that its namesakes do not all have, each after a space. */
static char *pick_arguments(const Namesakes *namesakes, const Process *process)
{
    g_auto(GStrv) words = split_command(process);
    g_autoptr(GString) picked = g_string_new(NULL);
    guint count = 0;

    for (guint i = 1; words[i] != NULL && count < MOST_ARGUMENTS; i++) {
        if (*words[i] == '\0' || count_users(namesakes, words[i]) == namesakes->count)
            continue;

        /* A number says nothing without its option. */
        if (i > 1 && g_ascii_isdigit(*words[i]) && *words[i - 1] == '-' &&
            count_users(namesakes, words[i - 1]) == namesakes->count)
            g_string_append_printf(picked, " %s", words[i - 1]);
        g_string_append_printf(picked, " %s", words[i]);
        count++;
    }
    return text_shorten(picked->str, LONGEST_ARGUMENTS);
}

/* A rank's number already does. Its children inherit that, and come after it. */
static gboolean needs_telling_apart(const Profile *profile, guint index)
{
    const Process *process = profile_process(profile, index);
    int previous_rank = index > 0 ? profile_process(profile, index - 1)->rank : NO_RANK;
    return process->rank == previous_rank && process->only_file == NULL &&
           g_str_has_prefix(process->label, process_name(process));
}

void namesakes_relabel(Profile *profile)
{
    g_autoptr(GHashTable) by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, namesakes_free);
    for (guint i = 0; i < profile->processes->len; i++)
        add_process(by_name, profile_process(profile, i));

    for (guint i = 0; i < profile->processes->len; i++) {
        Process *process = profile_process(profile, i);
        if (!needs_telling_apart(profile, i))
            continue;

        const char *name = process_name(process);
        g_autofree char *arguments = pick_arguments(g_hash_table_lookup(by_name, name), process);
        g_autofree char *label = g_strconcat(name, arguments, process->label + strlen(name), NULL);
        process->label = strings_text(profile->strings, label);
    }
}
