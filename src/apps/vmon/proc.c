#include "apps/vmon/proc.h"

#include "format/proc_text.h"

#include <unistd.h>

char *proc_read(pid_t pid, const char *name, gsize *size)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    char *text = NULL;
    gsize length = 0;

    if (!g_file_get_contents(path, &text, &length, NULL))
        text = g_strdup("");
    if (size != NULL)
        *size = length;
    return text;
}

GStrv proc_read_list(pid_t pid, const char *name)
{
    gsize size = 0;
    g_autofree char *text = proc_read(pid, name, &size);
    GPtrArray *entries = g_ptr_array_new();

    for (char *entry = text; entry < text + size; entry += strlen(entry) + 1)
        g_ptr_array_add(entries, g_strdup(entry));
    g_ptr_array_add(entries, NULL);
    return (GStrv)g_ptr_array_free(entries, FALSE);
}

GArray *proc_list_numbers(const char *path)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);

    for (const char *name = NULL; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
        pid_t number = (pid_t)proc_number(name);
        if (number > 0)
            g_array_append_val(numbers, number);
    }
    return numbers;
}

void proc_close_descriptors_from(int lowest)
{
    g_autoptr(GArray) descriptors = proc_list_numbers("/proc/self/fd");

    /* The list has no 0. */
    close(lowest);
    for (guint i = 0; i < descriptors->len; i++) {
        if (g_array_index(descriptors, pid_t, i) >= lowest)
            close(g_array_index(descriptors, pid_t, i));
    }
}

void proc_name_host(CaptureHeader *process)
{
    g_strlcpy(process->host, g_get_host_name(), sizeof process->host);
    g_strdelimit(process->host, "/ ", '-');
}
