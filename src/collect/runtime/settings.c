#include "collect/runtime/settings.h"

#include "collect/runtime/collector.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/warning.h"
#include "format/buffer.h"
#include "format/rank.h"
#include "format/run_layout.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static LARGE_VARIABLE Settings current;

uint64_t settings_read_number(const char *variable, uint64_t lowest, uint64_t fallback)
{
    const char *text = getenv(variable);
    if (text == NULL || *text == '\0')
        return fallback;

    char *end = NULL;
    uint64_t value = strtoull(text, &end, 10);
    if (end != text && end[strspn(end, " \t\r")] == '\0' && value >= lowest && value <= INT32_MAX)
        return value;

    warning_note_bad_setting(variable, text);
    return fallback;
}

void settings_read_text(const char *variable, char *text, size_t capacity)
{
    const char *value = getenv(variable);
    text[0] = '\0';
    if (value != NULL && strlen(value) < capacity)
        memcpy(text, value, strlen(value) + 1);
    else if (value != NULL)
        warning_print_parts((const char *[]){variable, " is too long, and is ignored", NULL});
}

static void read_folder(const char *variable)
{
    const char *folder = getenv(variable);
    if (folder == NULL)
        folder = "";

    char working_folder[PATH_MAX];
    Buffer path = BUFFER_OVER(current.folder);
    if (folder[0] != '/' && getcwd(working_folder, sizeof working_folder) != NULL) {
        buffer_add_text(&path, working_folder);
        buffer_add_text(&path, folder[0] != '\0' ? "/" : "");
    }
    buffer_add_text(&path, folder);

    /* An unusable name is reported when the first file cannot be made. */
    if (buffer_as_text(&path) == NULL)
        current.folder[0] = '\0';

    /* Children may start in other folders, and must still write to this one. */
    if (folder[0] != '\0' && folder[0] != '/' && current.folder[0] == '/')
        setenv(variable, current.folder, 1);
}

void settings_read(void)
{
    const char *run_id = getenv(RUN_VARIABLE_ID);

    read_folder(library.folder_variable);
    current.run_id = run_id != NULL ? strtoull(run_id, NULL, 16) : 0;

    JobRank rank = rank_of_program(program_invocation_short_name, environ);
    current.rank = rank.rank;
    current.rank_count = rank.count;
}

const Settings *settings(void)
{
    return &current;
}
