#include "collect/calls/tracer.h"

#include "collect/calls/timing.h"
#include "collect/runtime/modules/modules.h"
#include "collect/runtime/system/kernel.h"

enum {
    ROOM_FOR_STRAYS = TRACER_CAPACITY / 8,
};

/* Where a thread without a tracer stands: every hook then takes its slow path. */
static Context nowhere;
static LARGE_VARIABLE Context *no_buckets[1 << CONTEXT_BUCKET_BITS];

THREAD_LOCAL FlowCursor flow_cursor = {&nowhere, no_buckets};
static THREAD_LOCAL Tracer *own;
static SlotPool tracers = {.block_size = sizeof(Tracer)};

Tracer *tracer_own(void)
{
    return own;
}

Tracer *tracer_first(void)
{
    return (Tracer *)slot_pool_first(&tracers);
}

static CodeAddress code_of(uintptr_t function, ContextKind kind)
{
    if (kind == CONTEXT_MARKER)
        return code_address_of_marker((CaptureMarker)function);
    return kind == CONTEXT_CALL ? modules_locate_address(function) : 0;
}

static Context *add(Tracer *tracer, Context *parent, uintptr_t function, ContextKind kind)
{
    uint32_t index = tracer->count;
    Node **chunk = &tracer->chunks[index / TRACER_CHUNK_SIZE];
    if (*chunk == NULL)
        *chunk = kernel_reserve(TRACER_CHUNK_SIZE * sizeof **chunk);
    if (*chunk == NULL)
        return NULL;

    Context **bucket = &tracer->buckets[context_bucket(parent, function)];
    Context *context = &tracer_node(tracer, index)->context;
    *context = (Context){
        .function = function,
        .parent = parent,
        .stack = INTPTR_MAX,
        .smallest_gap = INTPTR_MAX,
        .generation = modules_generation(),
        .depth = parent != NULL ? parent->depth + 1 : 0,
        .kind = kind,
        .next_in_bucket = *bucket,
        .code = code_of(function, kind),
    };
    tracer->count = index + 1;
    *bucket = context;
    return context;
}

/* After a dlclose, other code may have come to lie at the address. */
static bool is_still_there(Context *context)
{
    uint32_t generation = modules_generation();
    if (context->generation != generation &&
        code_of(context->function, context->kind) != context->code)
        return false;
    context->generation = generation;
    return true;
}

Context *tracer_find(Tracer *tracer, const Context *parent, uintptr_t function)
{
    Context *context = tracer->buckets[context_bucket(parent, function)];
    while (context != NULL &&
           (context->parent != parent || context->function != function || !is_still_there(context)))
        context = context->next_in_bucket;
    return context;
}

static bool has_room_under(const Tracer *tracer, const Context *parent)
{
    if (parent == tracer->strays)
        return tracer->count < TRACER_CAPACITY;
    return tracer->count < TRACER_CAPACITY - ROOM_FOR_STRAYS && parent->kind != CONTEXT_SPILL &&
           parent->depth < CONTEXT_MAX_DEPTH;
}

Context *tracer_find_or_add(Tracer *tracer, Context *parent, uintptr_t function, ContextKind kind)
{
    Context *context = tracer_find(tracer, parent, function);
    if (context != NULL || !has_room_under(tracer, parent))
        return context;

    uint64_t mask = kernel_block_signals();
    if (has_room_under(tracer, parent))
        context = add(tracer, parent, function, kind);
    kernel_restore_signals(mask);
    return context;
}

Tracer *tracer_attach(void)
{
    Tracer *tracer = (Tracer *)slot_pool_take(&tracers);
    if (tracer == NULL)
        return NULL;

    if (tracer->root == NULL)
        tracer->root = add(tracer, NULL, 0, CONTEXT_ROOT);
    if (tracer->root == NULL) {
        slot_release(&tracer->slot);
        return NULL;
    }
    if (tracer->strays == NULL)
        tracer->strays = add(tracer, tracer->root, CAPTURE_MARKER_TRUNCATED, CONTEXT_MARKER);

    tracer->tid = (uint32_t)kernel_tid();
    own = tracer;
    flow_cursor = (FlowCursor){tracer->root, tracer->buckets};
    return tracer;
}

void tracer_close_inside(Tracer *tracer, Context *outer)
{
    while (flow_cursor.current != outer && flow_cursor.current != tracer->root) {
        Context *context = flow_cursor.current;
        if (context->started != 0 && tracer->jumped_at > context->started)
            timing_add_call(context, tracer->jumped_at);
        timing_close(context);
    }
    tracer->jumped_at = 0;
}

void tracer_detach(void)
{
    own->jumped_at = 0;
    tracer_close_inside(own, own->root);
    flow_cursor = (FlowCursor){&nowhere, no_buckets};
    own = NULL;
}
