#include "import/procmon/procmon_notes.h"

#include "import/procmon/procmon_table.h"

#include <math.h>

/* A spreadsheet quotes a comment, and pads it to the width of the table. */
#define PADDING " \t\",;|"

ProcmonNotes *procmon_notes_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static char *trim(const char *start, const char *end)
{
    start += strspn(start, PADDING);
    while (end > start && strchr(PADDING, end[-1]) != NULL)
        end--;
    return g_strndup(start, MAX(end - start, 0));
}

gboolean procmon_notes_read_line(ProcmonNotes *notes, const char *line)
{
    const char *start = line + strspn(line, PADDING);
    if (*start != '#')
        return FALSE;

    const char *colon = strchr(start, ':');
    if (colon != NULL) {
        g_autofree char *key = trim(start + 1, colon);
        g_autofree char *value = trim(colon + 1, colon + strlen(colon));
        g_hash_table_insert(notes, g_ascii_strdown(key, -1), g_steal_pointer(&value));
    }
    return TRUE;
}

gboolean procmon_notes_number(ProcmonNotes *notes, const char *key, double *value)
{
    const char *text = g_hash_table_lookup(notes, key);
    return text != NULL && procmon_parse_decimal(text, value);
}

static double number_or(ProcmonNotes *notes, const char *key, double limit, double fallback)
{
    double value = 0;
    return procmon_notes_number(notes, key, &value) && value <= limit ? value : fallback;
}

static gint64 microseconds(ProcmonNotes *notes, const char *key)
{
    return llround(number_or(notes, key, 1e12, 0) * G_USEC_PER_SEC);
}

/* Undoes the writer's octal escapes. Any other backslash is somebody's own, and stays. */
static const char *text_of(ProcmonNotes *notes, const char *key, Profile *profile)
{
    const char *next = g_hash_table_lookup(notes, key);
    g_autoptr(GString) text = g_string_new(NULL);

    while (next != NULL && *next != '\0') {
        if (*next == '\\' && strspn(next + 1, "01234567") >= 3) {
            g_string_append_c(text,
                              (char)((next[1] - '0') * 64 + (next[2] - '0') * 8 + next[3] - '0'));
            next += 4;
        } else {
            g_string_append_c(text, *next++);
        }
    }
    return strings_text(profile->strings, text->str);
}

Process *procmon_notes_make_process(ProcmonNotes *notes, Profile *profile)
{
    ProcessKey key = {
        .host = text_of(notes, PROCMON_KEY_HOST, profile),
        .pid = (guint32)number_or(notes, PROCMON_KEY_PID, G_MAXUINT32, 0),
        .start_since_boot = microseconds(notes, PROCMON_KEY_START_SINCE_BOOT),
    };
    if (key.pid == 0)
        return NULL;

    /* A capture file has the same facts, and nobody has edited it. */
    Process *process = profile_add_process(profile, &key);
    if (process->has_capture)
        return process;

    const char *run = g_hash_table_lookup(notes, PROCMON_KEY_RUN);
    process->run_id = run != NULL ? g_ascii_strtoull(run, NULL, 16) : 0;
    process->rank = (int)number_or(notes, PROCMON_KEY_RANK, G_MAXINT, NO_RANK);
    process->executable = text_of(notes, PROCMON_KEY_EXECUTABLE, profile);
    process->command = text_of(notes, PROCMON_KEY_COMMAND, profile);
    if (process->readings->len > 0) {
        process->program_start = process->duration;
    } else {
        process->parent_pid = (guint32)number_or(notes, PROCMON_KEY_PARENT, G_MAXUINT32, 0);
        process->start_unix = microseconds(notes, PROCMON_KEY_START);
        process->watched_from = number_or(notes, PROCMON_KEY_WATCHED_FROM, 1e12, 0);
    }
    return process;
}
