/* Finds objects without _dl_find_object, while other threads load and unload libraries.
 * Usage: lookups PLUGIN PLUGIN */

#include "collect/runtime/modules/loaded_object.h"
#include "tap.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

enum {
    LOADS_PER_THREAD = 1500,
    LOOKUPS_PER_LOAD = 4,
    PLUGIN_COUNT = 2,
    SPARE_SIZE = 4096,
    WIDE_GAP = 256 * 1024,
};

static uintptr_t generated_code;
static atomic_uint wrong_count;

static int check_object(struct dl_phdr_info *expected, size_t size, void *checked_count)
{
    for (size_t i = 0; i < expected->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &expected->dlpi_phdr[i];
        uintptr_t start = expected->dlpi_addr + segment->p_vaddr;
        LoadedObject first;
        LoadedObject last;
        if (segment->p_type != PT_LOAD)
            continue;

        wrong_count += !loaded_object_at(start, &first) ||
                       !loaded_object_at(start + segment->p_memsz - 1, &last) ||
                       first.start != last.start || first.bias != expected->dlpi_addr ||
                       strcmp(first.name, expected->dlpi_name) != 0;
        ++*(unsigned *)checked_count;
    }
    return 0;
}

static bool is_in_no_object(uintptr_t address)
{
    LoadedObject object;
    return !loaded_object_at(address, &object);
}

/* The kernel leaves the gaps of the program and the loader free, and libraries can land in them. */
static int check_gaps(struct dl_phdr_info *object, size_t size, void *checked_count)
{
    for (size_t i = 1; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *above = &object->dlpi_phdr[i];
        const ElfW(Phdr) *below = above - 1;
        uintptr_t start = below->p_vaddr + below->p_memsz;
        if (below->p_type != PT_LOAD || above->p_type != PT_LOAD ||
            above->p_vaddr < start + WIDE_GAP)
            continue;

        LoadedObject found;
        wrong_count += loaded_object_at(object->dlpi_addr + (start + above->p_vaddr) / 2, &found) &&
                       found.bias == object->dlpi_addr;
        ++*(unsigned *)checked_count;
    }
    return 0;
}

/* The plugins are of one size, and so take each other's addresses and list entries. */
static void *load_and_look(void *path)
{
    for (int load = 0; load < LOADS_PER_THREAD; load++) {
        struct link_map *plugin = NULL;
        void *handle = dlopen(path, RTLD_NOW);
        if (handle == NULL || dlinfo(handle, RTLD_DI_LINKMAP, &plugin) != 0)
            abort();

        for (int i = 0; i < LOOKUPS_PER_LOAD; i++) {
            LoadedObject object;
            wrong_count += !loaded_object_at((uintptr_t)plugin->l_ld, &object) ||
                           object.bias != plugin->l_addr || strcmp(object.name, path) != 0;

            /* This walks the whole list each time. */
            wrong_count += !is_in_no_object(generated_code);
        }
        dlclose(handle);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc != 1 + PLUGIN_COUNT)
        return EXIT_FAILURE;
    generated_code =
        (uintptr_t)mmap(NULL, SPARE_SIZE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    unsigned checked_count = 0;
    dl_iterate_phdr(check_object, &checked_count);
    tap_report("every-segment", checked_count > 0 && atomic_exchange(&wrong_count, 0) == 0);

    checked_count = 0;
    dl_iterate_phdr(check_gaps, &checked_count);
    tap_report("gaps", checked_count > 0 && atomic_exchange(&wrong_count, 0) == 0);

    tap_report("other-addresses", is_in_no_object(0) && is_in_no_object(UINTPTR_MAX) &&
                                      is_in_no_object((uintptr_t)&argc) &&
                                      is_in_no_object(generated_code));

    pthread_t threads[PLUGIN_COUNT];
    for (int i = 0; i < PLUGIN_COUNT; i++)
        pthread_create(&threads[i], NULL, load_and_look, argv[1 + i]);
    for (int i = 0; i < PLUGIN_COUNT; i++)
        pthread_join(threads[i], NULL);
    printf("# %u wrong answers\n", wrong_count);
    tap_report("under-churn", wrong_count == 0);
    return tap_finish();
}
