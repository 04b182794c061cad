#include "collect/io/file_table.h"

#include "collect/runtime/system/hash.h"
#include "collect/runtime/system/kernel.h"

#include <string.h>

enum {
    BUCKET_BITS = 17,
    BUCKET_COUNT = 1 << BUCKET_BITS,
    CAPACITY = BUCKET_COUNT / 2,
    PATH_STORAGE_SIZE = CAPACITY * 160,
};

typedef struct {
    atomic_size_t count;
    atomic_size_t paths_used;
    _Atomic(FileEntry *) buckets[BUCKET_COUNT];
    FileEntry entries[CAPACITY];
    char paths[PATH_STORAGE_SIZE];
} FileTable;

static FileTable *table;

bool file_table_reset(void)
{
    if (table == NULL)
        table = kernel_reserve(sizeof *table);

    for (size_t i = 0; i < file_table_count(); i++) {
        atomic_store(&table->entries[i].has_news, false);
        memset(table->entries[i].traffic, 0, sizeof table->entries[i].traffic);
    }
    return table != NULL;
}

size_t file_table_count(void)
{
    size_t count = table != NULL ? atomic_load(&table->count) : 0;
    return count < CAPACITY ? count : CAPACITY;
}

FileEntry *file_table_entry(size_t index)
{
    return &table->entries[index];
}

static FileEntry *make_entry(const char *path)
{
    size_t size = strlen(path) + 1;
    size_t start = atomic_fetch_add(&table->paths_used, size);
    size_t index = atomic_fetch_add(&table->count, 1);
    if (index >= CAPACITY || start + size > sizeof table->paths)
        return NULL;

    table->entries[index].path = memcpy(table->paths + start, path, size);
    return &table->entries[index];
}

FileEntry *file_table_find_or_add(const char *path)
{
    size_t bucket = hash_to_bits(hash_text(0, path), BUCKET_BITS);
    FileEntry *made = NULL;

    for (;; bucket = (bucket + 1) % BUCKET_COUNT) {
        FileEntry *found = atomic_load(&table->buckets[bucket]);
        if (found == NULL) {
            made = made != NULL ? made : make_entry(path);
            if (made == NULL ||
                atomic_compare_exchange_strong(&table->buckets[bucket], &found, made))
                return made;
        }
        if (strcmp(found->path, path) == 0)
            return found;
    }
}

void file_entry_note_size(FileEntry *entry, uint64_t size)
{
    uint64_t largest = atomic_load(&entry->largest_size);
    while (size > largest) {
        if (atomic_compare_exchange_weak(&entry->largest_size, &largest, size))
            atomic_store(&entry->has_news, true);
    }
}
