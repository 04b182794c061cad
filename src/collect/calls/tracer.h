/* The memory of one thread's contexts. It passes to a later thread with its tree, and contexts are
 * never moved or freed, so the writer thread can read them at any time. */
#pragma once

#include "collect/calls/context.h"
#include "collect/runtime/system/slot_pool.h"

enum {
    TRACER_CHUNK_SIZE = 1024,
    TRACER_CAPACITY = 256 * TRACER_CHUNK_SIZE,
};

typedef enum {
    TRACER_UNUSED,
    TRACER_RUNNING,
    TRACER_ENDED, /* The writer thread gives it back after its last reading. */
} TracerState;

/* The writer thread's notes on a context. Times are ticks. */
typedef struct {
    struct {
        uint64_t calls;
        uint64_t timed_calls;
        double self;
    } seen;
    double callees; /* Scratch: what its callees have cost it. */
    uint64_t unwritten_calls;
    double unwritten_self;
    uint32_t frame;
    uint32_t frame_epoch;
} Ledger;

typedef struct {
    Context context;
    Ledger ledger;
} __attribute__((aligned(64))) Node;

typedef struct {
    Slot slot;
    _Atomic TracerState state;
    uint32_t tid;
    _Atomic uint32_t count; /* A context comes after its parent. */
    Context *root;
    Context *strays; /* The parent of the calls that found no room in their place. */

    Context spill;
    uint64_t spill_depth;
    uint64_t jumped_at; /* The latest longjmp, which is when the calls that it left have ended. */

    Node *chunks[TRACER_CAPACITY / TRACER_CHUNK_SIZE];
    Context *buckets[1 << CONTEXT_BUCKET_BITS];
} Tracer;

/* For the calling thread; NULL if it has none. */
Tracer *tracer_own(void);

/* Gives the calling thread one, unused so far as the writer thread knows. NULL if memory has run
 * out. */
Tracer *tracer_attach(void);

/* Closes the thread's open calls, and has its hooks find nothing. */
void tracer_detach(void);

/* With tracer_next(), walks all of them. */
Tracer *tracer_first(void);

static inline Tracer *tracer_next(const Tracer *tracer)
{
    return (Tracer *)tracer->slot.next;
}

static inline Node *tracer_node(const Tracer *tracer, uint32_t index)
{
    return &tracer->chunks[index / TRACER_CHUNK_SIZE][index % TRACER_CHUNK_SIZE];
}

/* NULL if there is none yet. */
Context *tracer_find(Tracer *tracer, const Context *parent, uintptr_t function);

/* NULL if there is no room. */
Context *tracer_find_or_add(Tracer *tracer, Context *parent, uintptr_t function, ContextKind kind);

/* Closes the open calls inside `outer`. */
void tracer_close_inside(Tracer *tracer, Context *outer);
