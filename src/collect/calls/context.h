/* A thread's tree of calling contexts. A context is open at most once at a time, so it also holds
 * the state of its open call; entering it is then one store, which a signal handler cannot tear. */
#pragma once

#include "collect/runtime/collector.h"
#include "collect/runtime/modules/code_address.h"
#include "collect/runtime/system/hash.h"

enum {
    CONTEXT_BUCKET_BITS = 15,
    CONTEXT_MAX_DEPTH = 4096,
};

#define CONTEXT_NEVER_TIMED UINT64_MAX

typedef enum {
    CONTEXT_ROOT,
    CONTEXT_CALL,
    CONTEXT_MARKER,
    CONTEXT_GUEST, /* It stands for a context of the thread that has forked a parallel region. */
    CONTEXT_SPILL, /* Calls that are too deep, or find the tree full, are counted elsewhere. */
} ContextKind;

typedef struct Context {
    /* The first cache line is all that an untimed call reads. */
    uintptr_t function; /* Or the marker, or the guest's context. */
    struct Context *parent;
    uint64_t calls;
    uint64_t next_timed_call;
    uint64_t started;      /* 0 unless a timed call is open. */
    intptr_t stack;        /* The stack pointer at the open call's hook. */
    intptr_t smallest_gap; /* From the parent's `stack`, among the calls known to be its own. */
    uint32_t generation;
    uint16_t depth;
    uint8_t kind;
    bool is_ever_called; /* And not only inlined. */

    uintptr_t call_site;
    uintptr_t hook_site;
    uint64_t ticks; /* Of the timed calls, with their callees. */
    uint64_t timed_calls;

    /* Of the timed calls that stand for the untimed ones. */
    uint64_t sample_ticks;
    uint64_t sample_calls;

    struct Context *next_in_bucket;
    CodeAddress code;
} Context;

typedef struct {
    Context *current;
    Context **buckets;
} FlowCursor;

/* What an entry hook knows. */
typedef struct {
    uintptr_t function;
    uintptr_t call_site;
    uintptr_t hook_site;
    intptr_t stack;
} Entry;

extern THREAD_LOCAL __attribute__((visibility("hidden"))) FlowCursor flow_cursor;

static inline size_t context_bucket(const Context *parent, uintptr_t function)
{
    return hash_to_bits((uintptr_t)parent ^ (function << 3), CONTEXT_BUCKET_BITS);
}
