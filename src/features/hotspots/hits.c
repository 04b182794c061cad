#include "features/hotspots/hits.h"

static void gather_instructions(Hits *hits)
{
    const Code *code = hits->query->code;
    const Cost *costs = query_costs(hits->query)->by_frame;
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(FrameId));

    for (FrameId id = 0; id < code->frames->len; id++) {
        if (code_frame(code, id)->module == hits->module && !cost_is_nothing(costs[id]))
            g_array_append_val(frames, id);
    }
    code_sort_by_address(code, frames);

    for (guint i = 0; i < frames->len; i++) {
        FrameId id = g_array_index(frames, FrameId, i);
        Bucket instruction = {code_frame(code, id)->address, 1, costs[id], id};
        g_array_append_val(hits->instructions, instruction);
    }
}

static void gather_routines(Hits *hits)
{
    const Code *code = hits->query->code;
    HitRoutine *last = NULL;

    for (guint i = 0; i < hits->instructions->len; i++) {
        FrameId id = g_array_index(hits->instructions, Bucket, i).hottest;
        AddressRange range = code_frame(code, id)->routine;

        if (last == NULL || last->range.start != range.start) {
            HitRoutine routine = {range, code_outermost_site(code, id)->function};
            g_array_append_val(hits->routines, routine);
            last = &g_array_index(hits->routines, HitRoutine, hits->routines->len - 1);
        }
        cost_add(&last->cost, query_costs(hits->query)->by_frame[id]);

        if (hits->range.start == hits->range.end)
            hits->range = range;
        hits->range.start = MIN(hits->range.start, range.start);
        hits->range.end = MAX(hits->range.end, range.end);
    }
}

Hits *hits_new(const Query *query, ModuleId module)
{
    const Code *code = query->code;
    Hits *hits = g_new(Hits, 1);
    hits->query = query;
    hits->module = module;
    hits->range = code_module(code, module)->text;
    hits->instructions = g_array_new(FALSE, FALSE, sizeof(Bucket));
    hits->routines = g_array_new(FALSE, FALSE, sizeof(HitRoutine));

    gather_instructions(hits);
    gather_routines(hits);
    return hits;
}

void hits_free(Hits *hits)
{
    g_array_unref(hits->instructions);
    g_array_unref(hits->routines);
    g_free(hits);
}

gboolean hits_next_bucket(const Hits *hits, guint64 size, guint *position, Bucket *bucket)
{
    const GArray *instructions = hits->instructions;
    if (*position >= instructions->len)
        return FALSE;

    const Bucket *hottest = &g_array_index(instructions, Bucket, *position);
    *bucket = (Bucket){hottest->start / size * size, size};
    for (; *position < instructions->len; ++*position) {
        const Bucket *instruction = &g_array_index(instructions, Bucket, *position);
        if (instruction->start - bucket->start >= size)
            break;
        cost_add(&bucket->cost, instruction->cost);
        if (instruction->cost.weight > hottest->cost.weight)
            hottest = instruction;
    }
    bucket->hottest = hottest->hottest;
    return TRUE;
}

const HitRoutine *hits_routine_at(const Hits *hits, double address)
{
    for (guint i = 0; i < hits->routines->len; i++) {
        const HitRoutine *routine = &g_array_index(hits->routines, HitRoutine, i);
        if (address >= (double)routine->range.start && address < (double)routine->range.end)
            return routine;
    }
    return NULL;
}
