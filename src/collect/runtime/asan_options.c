#include "collect/runtime/asan_options.h"

#include "format/run_layout.h"

#include <string.h>

#define PREFIX RUN_VARIABLE_ASAN "="

enum {
    /* A thread's stack may be small, and no program must die for the sake of another. */
    MOST_BYTES = 16 * 1024,
};

static const char *find_entry(char *const environment[], const char *prefix)
{
    for (; environment != NULL && *environment != NULL; environment++) {
        if (strncmp(*environment, prefix, strlen(prefix)) == 0)
            return *environment;
    }
    return NULL;
}

static size_t count_entries(char *const environment[])
{
    size_t count = 0;
    while (environment[count] != NULL)
        count++;
    return count;
}

size_t asan_options_room(char *const environment[])
{
    const char *preloaded = find_entry(environment, "LD_PRELOAD=");
    const char *options = find_entry(environment, PREFIX);

    if (preloaded == NULL || strstr(preloaded, RUN_COLLECTOR_STEM) == NULL ||
        find_entry(environment, RUN_VARIABLE_ID "=") == NULL ||
        (options != NULL && strstr(options, RUN_ASAN_OPTION) != NULL))
        return 0;

    size_t size = (count_entries(environment) + 2) * sizeof(char *) +
                  strlen(options != NULL ? options : PREFIX) + sizeof(":" RUN_ASAN_OPTION);
    return size <= MOST_BYTES ? size : 0;
}

char *const *asan_options_restore(char *const environment[], void *room, size_t size)
{
    if (size == 0)
        return environment;

    const char *options = find_entry(environment, PREFIX);
    size_t count = count_entries(environment);
    char **copy = room;
    char *entry = (char *)(copy + count + 2);

    char *end = options != NULL ? stpcpy(stpcpy(entry, options), ":") : stpcpy(entry, PREFIX);
    memcpy(end, RUN_ASAN_OPTION, sizeof RUN_ASAN_OPTION);

    for (size_t i = 0; i < count; i++)
        copy[i] = environment[i] == options ? entry : environment[i];
    copy[count] = options == NULL ? entry : NULL;
    copy[count + 1] = NULL;
    return copy;
}
