/* Turns a frame of the interpreter into a function and a line. Signal-safe.
 *
 * A code object may be freed and another take its address, so names must be read anew. But a sample
 * finds the caches cold, and each object costs a microsecond. So a caller that belongs to a file,
 * and thus lives as long as its module, is read only every few walks. */
#pragma once

#include "collect/python/discovery.h"
#include "collect/python/memory.h"

#include <limits.h>

enum {
    CODE_READER_NAME_SIZE = 512,
    CODE_READER_KNOWN_BITS = 7,
};

typedef struct {
    uintptr_t code;
    uint64_t fingerprint;
    uint64_t read_in_walk;
    int32_t offset; /* Of the instruction that was seen last. */
    uint32_t line;  /* That instruction's, or 0. */
    uint32_t module;
    bool is_lasting;
} KnownCode;

/* All zeros is a valid start. */
typedef struct {
    const Python *python;
    uint64_t walk; /* Counts them. */
    bool is_at_caller;
    KnownCode known[1 << CODE_READER_KNOWN_BITS];
    uintptr_t path_object; /* Which `path` and its hash are of. */
    uint64_t path_hash;
    Memory memory;
    char name[CODE_READER_NAME_SIZE];
    char path[PATH_MAX];
} CodeReader;

/* Before each walk, which goes from the innermost frame outwards. */
void code_reader_begin(CodeReader *reader, const Python *python, MemoryAccess access);

/* False for a frame that is being changed, and for one that runs nobody's code. */
bool code_reader_locate(CodeReader *reader, uintptr_t frame, CodeAddress *location);
