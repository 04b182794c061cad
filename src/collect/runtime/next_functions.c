#include "collect/runtime/next_functions.h"

#include <stdatomic.h>
#include <stdbool.h>

/* Neither call is enough. dlsym takes any version: for RTLD_NEXT before glibc 2.36, the oldest.
 * dlvsym passes over a function that has no version, such as a stub or another tool's wrapper. */
void *next_function_of_version(void *scope, const char *name, const char *version,
                               const char *const *versions)
{
    void *first = dlsym(scope, name);
    for (; first != NULL && *versions != NULL; versions++) {
        if (dlvsym(scope, name, *versions) == first) {
            first = dlvsym(scope, name, version);
            break;
        }
    }
    dlerror();
    return first;
}

/* The older ones give a file that is no program to the shell, where the newer ones fail. */
static void find_spawns(NextFunctions *functions)
{
#ifdef __x86_64__
    static const char *const versions[] = {"GLIBC_2.2.5", "GLIBC_2.15", NULL};
    functions->posix_spawn =
        next_function_of_version(RTLD_NEXT, "posix_spawn", "GLIBC_2.15", versions);
    functions->posix_spawnp =
        next_function_of_version(RTLD_NEXT, "posix_spawnp", "GLIBC_2.15", versions);
    functions->old_posix_spawn =
        next_function_of_version(RTLD_NEXT, "posix_spawn", "GLIBC_2.2.5", versions);
    functions->old_posix_spawnp =
        next_function_of_version(RTLD_NEXT, "posix_spawnp", "GLIBC_2.2.5", versions);
#else
    functions->posix_spawn = dlsym(RTLD_NEXT, "posix_spawn");
    functions->posix_spawnp = dlsym(RTLD_NEXT, "posix_spawnp");
#endif
}

const NextFunctions *next_functions(void)
{
    static NextFunctions functions;
    static atomic_bool found;

    if (!atomic_load(&found)) {
#define FIND(name) functions.name = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);
        NEXT_FUNCTIONS(FIND)
#undef FIND
        find_spawns(&functions);
        atomic_store(&found, true);
    }
    return &functions;
}
