/* Runs as each library starts, after it is relocated and before its constructors.
 *
 * The loader runs a preloaded library's constructors last. But the start-up code that compilers
 * link into every library calls __gmon_start__, gprof's hook, if anything defines that. A program
 * that is built with -pg has its own, which takes precedence. */

#include "collect/runtime/modules/imports.h"
#include "collect/runtime/next_functions.h"
#include "collect/runtime/runtime.h"

#include <errno.h>
#include <string.h>

typedef struct {
    const char *name;
    void *wrapper;
    void *next;
} Wrapped;

/* A library that is loaded with RTLD_DEEPBIND looks among its own dependencies first, and finds
 * libc before us. Where binding is lazy, its slot still leads into itself. */
static void rebind_if_wrapped(const struct dl_phdr_info *object, const Import *import, void *list)
{
    for (const Wrapped *wrapped = list; wrapped->name != NULL; wrapped++) {
        if (import->name[0] != wrapped->name[0] || strcmp(import->name, wrapped->name) != 0)
            continue;

        bool is_unbound = imports_object_holds(object, (uintptr_t)*import->slot);
        if (is_unbound ? dlsym(RTLD_DEFAULT, wrapped->name) == wrapped->wrapper
                       : *import->slot == wrapped->next)
            imports_rebind(import->slot, imports_slot_access(object, import->slot),
                           wrapped->wrapper);
    }
}

typedef struct {
    uintptr_t address;
    struct dl_phdr_info object;
} Search;

static int find_object(struct dl_phdr_info *object, size_t size, void *data)
{
    Search *search = data;
    search->object = (struct dl_phdr_info){.dlpi_addr = object->dlpi_addr,
                                           .dlpi_phdr = object->dlpi_phdr,
                                           .dlpi_phnum = object->dlpi_phnum};
    return imports_object_holds(object, search->address);
}

static void rebind_library_at(uintptr_t address)
{
    Wrapped wrapped[] = {
        {"pthread_create", pthread_create, next_functions()->pthread_create},
        {"thrd_create", thrd_create, next_functions()->thrd_create},
        {"dlclose", dlclose, next_functions()->dlclose},
        {0},
    };
    Search search = {address};
    if (dl_iterate_phdr(find_object, &search) != 0)
        imports_for_each(&search.object, rebind_if_wrapped, wrapped);
}

EXPORTED void on_library_start(void) __asm__("__gmon_start__");

void on_library_start(void)
{
    /* A library that does not depend on libc can start before it. */
    if (environ == NULL || program_invocation_name == NULL || *program_invocation_name == '\0')
        return;

    int saved_errno = errno;
    runtime_start();
    if (runtime_is_recording())
        rebind_library_at((uintptr_t)__builtin_return_address(0));
    errno = saved_errno;
}
