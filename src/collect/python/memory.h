/* Reads the interpreter's objects, whose pointers may be stale or half written. Nothing here can
 * fault. Signal-safe. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MEMORY_WINDOW_COUNT = 32,
    MEMORY_COPY_SIZE = 512,
};

typedef enum {
    /* Asks the kernel whether a page can be read, and then reads in place. For objects that the
     * calling thread keeps alive. */
    MEMORY_PROBED,

    /* Has the kernel copy, which is ten times slower. For those that may be freed meanwhile. */
    MEMORY_COPIED,
} MemoryAccess;

typedef struct {
    MemoryAccess access;
    bool failed;                            /* Once set, every read gives 0. */
    uintptr_t windows[MEMORY_WINDOW_COUNT]; /* The starts of what has been probed or copied. */
    _Alignas(uintptr_t) uint8_t copies[MEMORY_WINDOW_COUNT][MEMORY_COPY_SIZE];
} Memory;

/* Forgets what was read before. */
void memory_begin(Memory *memory, MemoryAccess access);

/* An address that is not aligned to the size fails. */
uintptr_t memory_word(Memory *memory, uintptr_t address);
int32_t memory_int(Memory *memory, uintptr_t address);
uint8_t memory_byte(Memory *memory, uintptr_t address);

void memory_read(Memory *memory, uintptr_t address, void *bytes, size_t size);
