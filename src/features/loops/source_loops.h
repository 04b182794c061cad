/* The loops as the source has them, each with the cost of all the machine code made of it. */
#pragma once

#include "model/loops/loops.h"
#include "query/costs.h"

typedef struct {
    Site site; /* For a loop of the language's library, the line into which it was inlined. */
    guint last_line;
    gboolean is_in_library_header;
    gboolean is_in_openmp_body;
    guint32 parent; /* In its routine, or NO_ID. */
    guint depth;

    Cost self;  /* Without its inner loops, and without what it calls. */
    Cost total; /* With both. */
    Cost at_divides;
    Cost beside; /* The part of `self` that is on its lines, but before or after its iterations. */

    /* The version with the most self cost. */
    const RoutineLoops *routine;
    const MachineLoop *hottest;
    guint widest_bits; /* Among all its versions, also those that never ran. */

    double mix[MIX_COUNT]; /* Shares of its instructions; the versions count by their cost. */
} SourceLoop;

typedef struct {
    GArray *all;
    GArray *by_cost; /* The indexes of those with any, the largest self cost first. */

    /* Indexes into `all`. */
    guint32 *of_frame;          /* The innermost, or NO_ID. */
    GPtrArray *of_machine_loop; /* An array for each routine of the profile's loops. */

    guint machine_bits; /* The widest vectors that all processes had; 0 if that is not known. */
} SourceLoops;

const SourceLoops *query_loops(const Query *query);

/* Of the version that ran most; 0 if that is scalar. */
guint source_loop_vector_bits(const SourceLoops *loops, const SourceLoop *loop);

static inline const SourceLoop *source_loop_at(const SourceLoops *loops, guint32 index)
{
    return &g_array_index(loops->all, SourceLoop, index);
}

/* `routine` is a position in the profile's loops. */
static inline guint32 source_loop_of(const SourceLoops *loops, guint32 routine,
                                     guint32 machine_loop)
{
    return ((const guint32 *)loops->of_machine_loop->pdata[routine])[machine_loop];
}
