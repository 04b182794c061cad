#include "collect/mpi/weak_references.h"

#include "collect/mpi/loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct Reference {
    struct Reference *next;
    const char *name;
    void **slot;
    bool is_read_only;
} Reference;

typedef struct {
    unsigned long long load_count;
    Reference *references;
} Search;

static atomic_ullong corrected_load_count;

static const Elf64_Phdr *find_segment(const struct dl_phdr_info *object, Elf64_Word type)
{
    for (int i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type == type)
            return &object->dlpi_phdr[i];
    }
    return NULL;
}

static uintptr_t dynamic_value(const Elf64_Dyn *dynamic, Elf64_Sxword tag)
{
    while (dynamic->d_tag != DT_NULL && dynamic->d_tag != tag)
        dynamic++;
    return dynamic->d_tag == tag ? dynamic->d_un.d_val : 0;
}

/* The loader has added the base to these, except where the section cannot be written. */
static const void *dynamic_table(const struct dl_phdr_info *object, const Elf64_Dyn *dynamic,
                                 Elf64_Sxword tag)
{
    uintptr_t address = dynamic_value(dynamic, tag);
    return (const void *)(address < object->dlpi_addr ? object->dlpi_addr + address : address);
}

static uintptr_t page_of(uintptr_t address)
{
    return address & ~((uintptr_t)getpagesize() - 1);
}

/* A relocation in code is left alone. */
static bool is_in_writable_segment(const struct dl_phdr_info *object, uintptr_t address)
{
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return (segment->p_flags & PF_W) != 0;
    }
    return false;
}

/* The loader protects a part of such a segment once it has relocated it. */
static bool is_read_only(const struct dl_phdr_info *object, uintptr_t address)
{
    const Elf64_Phdr *segment = find_segment(object, PT_GNU_RELRO);
    if (segment == NULL)
        return false;

    uintptr_t start = object->dlpi_addr + segment->p_vaddr;
    return address >= page_of(start) && address < page_of(start + segment->p_memsz);
}

static bool is_name_of_mpi(const char *name)
{
    name += *name == 'P';
    return strncmp(name, "MPI", strlen("MPI")) == 0 || strncmp(name, "mpi_", strlen("mpi_")) == 0;
}

/* It only lists them: looking up a symbol from here could deadlock with another thread's dlopen. */
static int list_references(struct dl_phdr_info *object, size_t size, void *data)
{
    Search *search = data;
    search->load_count = object->dlpi_adds;
    if (search->load_count == atomic_load(&corrected_load_count))
        return 1;

    const Elf64_Phdr *segment = find_segment(object, PT_DYNAMIC);
    if (segment == NULL)
        return 0;

    const Elf64_Dyn *dynamic = (const Elf64_Dyn *)(object->dlpi_addr + segment->p_vaddr);
    const Elf64_Rela *relocations = dynamic_table(object, dynamic, DT_RELA);
    const Elf64_Sym *symbols = dynamic_table(object, dynamic, DT_SYMTAB);
    const char *names = dynamic_table(object, dynamic, DT_STRTAB);
    size_t count = dynamic_value(dynamic, DT_RELASZ) / sizeof *relocations;

    for (size_t i = dynamic_value(dynamic, DT_RELACOUNT); i < count; i++) {
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        const char *name = names + symbol->st_name;
        if (ELF64_ST_BIND(symbol->st_info) != STB_WEAK || symbol->st_shndx != SHN_UNDEF ||
            !is_name_of_mpi(name))
            continue;

        uintptr_t slot = object->dlpi_addr + relocations[i].r_offset;
        if (!is_in_writable_segment(object, slot))
            continue;

        Reference *reference = malloc(sizeof *reference);
        if (reference == NULL)
            return 1;
        *reference =
            (Reference){search->references, name, (void **)slot, is_read_only(object, slot)};
        search->references = reference;
    }
    return 0;
}

static void make_null(const Reference *reference)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    void *page = (void *)page_of((uintptr_t)reference->slot);

    pthread_mutex_lock(&mutex);
    if (!reference->is_read_only) {
        *reference->slot = NULL;
    } else if (mprotect(page, getpagesize(), PROT_READ | PROT_WRITE) == 0) {
        *reference->slot = NULL;
        mprotect(page, getpagesize(), PROT_READ);
    }
    pthread_mutex_unlock(&mutex);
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
            make_null(reference);
            dlerror(); /* The failed search is none of the program's. */
        }
        search.references = reference->next;
        free(reference);
    }
    atomic_store(&corrected_load_count, search.load_count);
    errno = saved_errno;
}
