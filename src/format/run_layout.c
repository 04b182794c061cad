#include "format/run_layout.h"

#include <string.h>

static bool begins_with(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static bool ends_with(const char *name, const char *suffix)
{
    return strlen(name) >= strlen(suffix) &&
           strcmp(name + strlen(name) - strlen(suffix), suffix) == 0;
}

bool run_is_recorded_file(const char *name)
{
    return strcmp(name, RUN_SAMPLES_FILE) == 0 || begins_with(name, RUN_SAMPLES_FILE ".") ||
           strcmp(name, RUN_FLOW_FILE) == 0 || begins_with(name, RUN_FLOW_FILE ".") ||
           strcmp(name, RUN_NAMES_FILE) == 0 ||
           (begins_with(name, RUN_PROCMON_PREFIX) && ends_with(name, RUN_PROCMON_SUFFIX));
}
