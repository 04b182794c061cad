#include "format/short_file.h"

#include "format/checksum.h"
#include "format/run_layout.h"

#include <string.h>

enum {
    CHECKSUM_SIZE = 4,

    /* The checksum follows the magic, and covers all the rest. */
    CHECKED_FROM = SHORT_FILE_MAGIC_SIZE + CHECKSUM_SIZE,
};

void short_file_add_name(Buffer *name, const char *host)
{
    buffer_add_text(name, RUN_SAMPLES_FILE ".");
    buffer_add_text(name, host);
    buffer_add_text(name, RUN_SHORT_SUFFIX);
}

void short_entry_encode(const ShortEntry *entry, Buffer *buffer)
{
    char storage[SHORT_ENTRY_HEAD_SIZE - CHECKED_FROM];
    Buffer fields = BUFFER_OVER(storage);
    buffer_add_little_endian(&fields, SHORT_FILE_VERSION, 2);
    buffer_add_little_endian(&fields, entry->part, 2);
    buffer_add_little_endian(&fields, entry->size, 4);
    buffer_add_little_endian(&fields, entry->pid, 4);
    buffer_add_little_endian(&fields, entry->start_boot_ns, 8);
    buffer_add_little_endian(&fields, entry->seen_boot_ns, 8);
    buffer_add_little_endian(&fields, entry->seen_size, 8);

    uint32_t sum = checksum_add(CHECKSUM_OF_NOTHING, fields.bytes, fields.length);
    buffer_add(buffer, SHORT_FILE_MAGIC, SHORT_FILE_MAGIC_SIZE);
    buffer_add_little_endian(buffer, checksum_add(sum, entry->bytes, entry->size), CHECKSUM_SIZE);
    buffer_add(buffer, fields.bytes, fields.length);
    buffer_add(buffer, entry->bytes, entry->size);
}

static bool decode(const char *start, size_t available, ShortEntry *entry)
{
    if (available < SHORT_ENTRY_HEAD_SIZE)
        return false;

    const uint8_t *next = (const uint8_t *)start + SHORT_FILE_MAGIC_SIZE;
    uint32_t sum = buffer_take_little_endian(&next, CHECKSUM_SIZE);
    entry->version = buffer_take_little_endian(&next, 2);
    entry->part = buffer_take_little_endian(&next, 2);
    entry->size = buffer_take_little_endian(&next, 4);
    entry->pid = buffer_take_little_endian(&next, 4);
    entry->start_boot_ns = buffer_take_little_endian(&next, 8);
    entry->seen_boot_ns = buffer_take_little_endian(&next, 8);
    entry->seen_size = buffer_take_little_endian(&next, 8);
    entry->bytes = start + SHORT_ENTRY_HEAD_SIZE;

    return entry->size <= available - SHORT_ENTRY_HEAD_SIZE &&
           entry->size <= SHORT_ENTRY_MOST_BYTES &&
           sum == checksum_add(CHECKSUM_OF_NOTHING, start + CHECKED_FROM,
                               SHORT_ENTRY_HEAD_SIZE - CHECKED_FROM + entry->size);
}

/* A full disk can cut one process's entry off, and the others' entries go on after it. */
bool short_entry_take(const char **next, const char *end, ShortEntry *entry)
{
    for (const char *start = *next;; start++) {
        start = memmem(start, (size_t)(end - start), SHORT_FILE_MAGIC, SHORT_FILE_MAGIC_SIZE);
        if (start == NULL)
            return false;
        if (decode(start, (size_t)(end - start), entry)) {
            *next = entry->bytes + entry->size;
            return true;
        }
    }
}
