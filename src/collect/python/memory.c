#include "collect/python/memory.h"

#include "collect/runtime/system/arch.h"
#include "collect/runtime/system/safe_memory.h"

#include <string.h>

void memory_begin(Memory *memory, MemoryAccess access)
{
    memory->access = access;
    memory->failed = false;
    memset(memory->windows, 0, sizeof memory->windows);
}

static const uint8_t *probe(Memory *memory, uintptr_t address)
{
    uintptr_t start = address - address % ARCH_SMALLEST_PAGE_SIZE;
    uintptr_t *window = &memory->windows[address / ARCH_SMALLEST_PAGE_SIZE % MEMORY_WINDOW_COUNT];

    if (*window != start) {
        if (!safe_memory_is_readable(address))
            return NULL;
        *window = start;
    }
    return (const uint8_t *)address;
}

static const uint8_t *copy(Memory *memory, uintptr_t address)
{
    uintptr_t start = address - address % MEMORY_COPY_SIZE;
    size_t index = address / MEMORY_COPY_SIZE % MEMORY_WINDOW_COUNT;

    if (memory->windows[index] != start) {
        memory->windows[index] = 0;
        if (!safe_memory_copy(memory->copies[index], start, MEMORY_COPY_SIZE))
            return NULL;
        memory->windows[index] = start;
    }
    return memory->copies[index] + (address - start);
}

/* What it gives can be read up to the next multiple of MEMORY_COPY_SIZE. NULL on failure. */
static const void *view(Memory *memory, uintptr_t address, size_t alignment)
{
    const uint8_t *bytes = NULL;
    if (!memory->failed && address >= ARCH_SMALLEST_PAGE_SIZE && address % alignment == 0)
        bytes = memory->access == MEMORY_PROBED ? probe(memory, address) : copy(memory, address);
    memory->failed = bytes == NULL;
    return bytes;
}

uintptr_t memory_word(Memory *memory, uintptr_t address)
{
    const uintptr_t *word = view(memory, address, sizeof *word);
    return word != NULL ? *word : 0;
}

int32_t memory_int(Memory *memory, uintptr_t address)
{
    const int32_t *number = view(memory, address, sizeof *number);
    return number != NULL ? *number : 0;
}

uint8_t memory_byte(Memory *memory, uintptr_t address)
{
    const uint8_t *byte = view(memory, address, sizeof *byte);
    return byte != NULL ? *byte : 0;
}

void memory_read(Memory *memory, uintptr_t address, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        size_t part = MEMORY_COPY_SIZE - (address + done) % MEMORY_COPY_SIZE;
        if (part > size - done)
            part = size - done;

        const void *source = view(memory, address + done, 1);
        if (source != NULL)
            memcpy((char *)bytes + done, source, part);
        else
            memset((char *)bytes + done, 0, part);
        done += part;
    }
}
