/* What other features may use of the heap profile: who owns the bytes, and how that changes. */
#pragma once

#include "model/sample_merge.h"
#include "query/query.h"

typedef struct {
    double bytes;
    double blocks;
    double variance;  /* Of the bytes; 0 if they are exact. */
    double untouched; /* The part that was found not to be in memory. */
    double shared;    /* The part that is in shared mappings, and touched. */
} Holding;

/* The user's line behind an allocation. */
typedef struct {
    Site site;
    FunctionId through; /* A routine of the user's that allocates for this line, or NO_ID. */
    Site caller;        /* Tells apart owners that share a line. Otherwise its function is NO_ID. */
} Owner;

typedef struct {
    GArray *owners;
    guint32 *by_stack; /* By recorded stack: its owner's index, or NO_ID. */

    /* The same filter, on each of the heap's metrics. */
    Query *peak;
    Query *leaked;
    Query *allocated;
} Owners;

gboolean query_has_heap_profile(const Query *query);

/* Whatever the query's own metric is. NULL if none of its processes has a heap profile. */
const Owners *query_owners(const Query *query);

static inline const Owner *owners_get(const Owners *owners, guint32 index)
{
    return &g_array_index(owners->owners, Owner, index);
}

/* As "remember, at history.c:7". */
char *owner_describe(const Owners *owners, guint32 index);

/* Goes through one process's samples of one of those queries, in the order of their times:
 *     for (g_auto(OwnerWalk) walk = owner_walk(...); owner_walk_next(&walk);) */
typedef struct {
    const Owners *owners;
    SampleMerge *merge;
    Sample sample;
    guint32 owner;
} OwnerWalk;

OwnerWalk owner_walk(const Owners *owners, const Query *query, const Process *process);
gboolean owner_walk_next(OwnerWalk *walk);
void owner_walk_clear(OwnerWalk *walk);

void holding_add(Holding *holding, Sample sample);
void holding_add_holding(Holding *sum, const Holding *part);

/* As "200 MiB", or "20.1 MiB ± 1.2 MiB" where the error matters. */
char *holding_describe(const Holding *holding);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwnerWalk, owner_walk_clear)
