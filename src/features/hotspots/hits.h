/* The hits in one module by address, and gathered into buckets of addresses. */
#pragma once

#include "query/costs.h"

typedef struct {
    guint64 start;
    guint64 size;
    Cost cost;
    FrameId hottest;
} Bucket;

/* A routine as the compiler emitted it, with whatever was inlined into it. */
typedef struct {
    AddressRange range;
    FunctionId function;
    Cost cost;
} HitRoutine;

typedef struct {
    const Query *query;
    ModuleId module;
    AddressRange range;   /* The module's text, or without its file what was hit. */
    GArray *instructions; /* A bucket for each that was hit, by address. */
    GArray *routines;     /* Those with hits, by address. */
} Hits;

Hits *hits_new(const Query *query, ModuleId module);
void hits_free(Hits *hits);

/* Goes through the buckets that are not empty, in order; FALSE after the last. `*position` is 0 at
 * first. Each starts at a multiple of `size`. */
gboolean hits_next_bucket(const Hits *hits, guint64 size, guint *position, Bucket *bucket);

/* NULL if the address is in no routine that was hit. */
const HitRoutine *hits_routine_at(const Hits *hits, double address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hits, hits_free)
