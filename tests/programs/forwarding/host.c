/* Loads plugins, calls them and unloads them, as its arguments say:
 *     open FILE, global FILE, lazy FILE, call FILE FUNCTION, close FILE
 * It prints what each call returns. */

#include "../work.h"

#include <dlfcn.h>
#include <sys/mman.h>

static void *handle_of(const char *file)
{
    void *handle = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
    REQUIRE(handle != NULL && dlclose(handle) == 0);
    return handle;
}

static void call(const char *file, const char *name)
{
    long (*function)(void) = dlsym(handle_of(file), name);
    REQUIRE(function != NULL);
    printf("%ld\n", function());
}

/* Takes up the room that the libraries had, so that they come back at other addresses. */
static void unload(const char *file)
{
    REQUIRE(dlclose(handle_of(file)) == 0);
    REQUIRE(dlopen(file, RTLD_LAZY | RTLD_NOLOAD) == NULL);

    for (int i = 0; i < 1000; i++)
        REQUIRE(mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
}

static void load(const char *file, int flags)
{
    if (dlopen(file, flags) == NULL) {
        puts(dlerror());
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv)
{
    for (int i = 1; i + 1 < argc; i += 2) {
        const char *step = argv[i];
        const char *file = argv[i + 1];

        if (strcmp(step, "open") == 0)
            load(file, RTLD_NOW);
        else if (strcmp(step, "global") == 0)
            load(file, RTLD_NOW | RTLD_GLOBAL);
        else if (strcmp(step, "lazy") == 0)
            load(file, RTLD_LAZY);
        else if (strcmp(step, "close") == 0)
            unload(file);
        else
            call(file, argv[++i + 1]);
    }
    return EXIT_SUCCESS;
}
