#include "collect/runtime/modules/exported_symbols.h"

#include <link.h>
#include <string.h>

/* It is followed by a Bloom filter, the buckets, and a hash for each symbol. */
typedef struct {
    uint32_t bucket_count;
    uint32_t first_symbol;
    uint32_t filter_words;
    uint32_t filter_shift;
} GnuHashTable;

/* The loader adds the bias to these entries, unless it cannot write to them. */
static const void *find_table(const LoadedObject *object, const ElfW(Dyn) * entry, int64_t tag)
{
    while (entry->d_tag != tag && entry->d_tag != DT_NULL)
        entry++;
    if (entry->d_tag == DT_NULL)
        return NULL;

    uintptr_t address = entry->d_un.d_ptr;
    return (const void *)(address < object->start ? address + object->bias : address);
}

static uint32_t gnu_hash(const char *name)
{
    uint32_t hash = 5381;
    for (; *name != '\0'; name++)
        hash = hash * 33 + (uint8_t)*name;
    return hash;
}

ExportedSymbol exported_symbol(const LoadedObject *object, const char *name)
{
    const ElfW(Dyn) *dynamic = (const ElfW(Dyn) *)loaded_object_dynamic_section(object);
    if (dynamic == NULL)
        return (ExportedSymbol){0};

    const GnuHashTable *table = find_table(object, dynamic, DT_GNU_HASH);
    const ElfW(Sym) *symbols = find_table(object, dynamic, DT_SYMTAB);
    const char *names = find_table(object, dynamic, DT_STRTAB);
    if (table == NULL || symbols == NULL || names == NULL || table->bucket_count == 0)
        return (ExportedSymbol){0};

    const uint32_t *buckets =
        (const uint32_t *)((const ElfW(Addr) *)(table + 1) + table->filter_words);
    const uint32_t *hashes = buckets + table->bucket_count;
    uint32_t index = buckets[gnu_hash(name) % table->bucket_count];

    for (; index != 0 && index >= table->first_symbol; index++) {
        const ElfW(Sym) *symbol = &symbols[index];
        if (symbol->st_shndx != SHN_UNDEF && strcmp(names + symbol->st_name, name) == 0)
            return (ExportedSymbol){object->bias + symbol->st_value, symbol->st_size};

        /* The lowest bit marks the last of a bucket. */
        if (hashes[index - table->first_symbol] & 1)
            break;
    }
    return (ExportedSymbol){0};
}
