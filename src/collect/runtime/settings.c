#include "collect/runtime/settings.h"

#include "capture/buffer.h"
#include "capture/rank.h"
#include "capture/run_layout.h"
#include "collect/runtime/warning.h"

#include <stdlib.h>
#include <unistd.h>

static Settings current;

static uint64_t read_number(const char *variable, int base, uint64_t maximum, uint64_t fallback)
{
    const char *text = getenv(variable);
    if (text == NULL || *text == '\0')
        return fallback;

    char *end = NULL;
    uint64_t value = strtoull(text, &end, base);
    if (*end == '\0' && *text != '-' && value > 0 && value <= maximum)
        return value;

    warning_print((const char *[]){"ignoring ", variable, "=", text,
                                   ", which is not a positive number in range", NULL});
    return fallback;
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
}

void settings_read(void)
{
    read_folder(RUN_VARIABLE_FOLDER);
    current.run_id = read_number(RUN_VARIABLE_ID, 16, UINT64_MAX, 0);
    current.rate = read_number(RUN_VARIABLE_RATE, 10, UINT32_MAX, RUN_DEFAULT_RATE);
    current.rank = rank_from_environment();
}

const Settings *settings(void)
{
    return &current;
}
