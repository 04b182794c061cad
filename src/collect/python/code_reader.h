/* Turns a frame of the interpreter into a function and a line. Signal-safe.
 * A code object may be freed and another take its address, so each walk reads the names anew. */
#pragma once

#include "collect/python/discovery.h"
#include "collect/python/memory.h"

#include <limits.h>

enum {
    CODE_READER_NAME_SIZE = 512,
    CODE_READER_KNOWN_BITS = 4,
};

typedef struct {
    uintptr_t code;
    uint32_t module;
} KnownCode;

/* The state of one walk. */
typedef struct {
    const Python *python;
    KnownCode known[1 << CODE_READER_KNOWN_BITS]; /* For recursion. */
    uintptr_t path_object;                        /* Which `path` and its hash are of. */
    uint64_t path_hash;
    char name[CODE_READER_NAME_SIZE];
    char path[PATH_MAX];
    Memory memory;
} CodeReader;

void code_reader_begin(CodeReader *reader, const Python *python, MemoryAccess access);

/* False for a frame that is being changed, and for one that runs nobody's code. */
bool code_reader_locate(CodeReader *reader, uintptr_t frame, CodeAddress *location);
