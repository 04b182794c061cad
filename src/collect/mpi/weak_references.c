#include "collect/mpi/weak_references.h"

#include "collect/mpi/loader.h"
#include "collect/runtime/modules/imports.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct Reference {
    struct Reference *next;
    const char *name;
    void **slot;
    SlotAccess access;
} Reference;

typedef struct {
    unsigned long long load_count;
    Reference *references;
} Search;

static atomic_ullong corrected_load_count;

static bool is_name_of_mpi(const char *name)
{
    name += *name == 'P';
    return strncmp(name, "MPI", strlen("MPI")) == 0 || strncmp(name, "mpi_", strlen("mpi_")) == 0;
}

static void list_reference(const struct dl_phdr_info *object, const Import *import, void *data)
{
    Search *search = data;
    if (!import->is_weak || !is_name_of_mpi(import->name))
        return;

    SlotAccess access = imports_slot_access(object, import->slot);
    Reference *reference = access != SLOT_IN_CODE ? malloc(sizeof *reference) : NULL;
    if (reference == NULL)
        return;
    *reference = (Reference){search->references, import->name, import->slot, access};
    search->references = reference;
}

/* It only lists them: looking up a symbol from here could deadlock with another thread's dlopen. */
static int list_references(struct dl_phdr_info *object, size_t size, void *data)
{
    Search *search = data;
    search->load_count = object->dlpi_adds;
    if (search->load_count == atomic_load(&corrected_load_count))
        return 1;

    imports_for_each(object, list_reference, search);
    return 0;
}

__attribute__((constructor)) void weak_references_correct(void)
{
    int saved_errno = errno;
    Search search = {0};
    dl_iterate_phdr(list_references, &search);

    while (search.references != NULL) {
        Reference *reference = search.references;
        if (loader_is_own(*reference->slot) &&
            loader_find(reference->name, (uintptr_t)reference->slot) == NULL) {
            imports_rebind(reference->slot, reference->access, NULL);
            dlerror(); /* The failed search is none of the program's. */
        }
        search.references = reference->next;
        free(reference);
    }
    atomic_store(&corrected_load_count, search.load_count);
    errno = saved_errno;
}
