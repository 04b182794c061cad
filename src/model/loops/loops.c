#include "model/loops/loops.h"

static void free_routine(gpointer data)
{
    RoutineLoops *routine = data;
    g_array_unref(routine->loops);
    g_array_unref(routine->spans);
    g_free(routine);
}

Loops *loops_new(void)
{
    Loops *loops = g_new(Loops, 1);
    loops->routines = g_ptr_array_new_with_free_func(free_routine);
    return loops;
}

void loops_free(Loops *loops)
{
    g_ptr_array_unref(loops->routines);
    g_free(loops);
}

static guint count_before(const Loops *loops, ModuleId module, guint64 start)
{
    guint low = 0;
    for (guint high = loops->routines->len; low < high;) {
        guint middle = low + (high - low) / 2;
        const RoutineLoops *routine = loops_routine(loops, middle);
        if (routine->module < module || (routine->module == module && routine->range.start < start))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static gboolean is_at(const Loops *loops, guint position, ModuleId module, guint64 start)
{
    return position < loops->routines->len && loops_routine(loops, position)->module == module &&
           loops_routine(loops, position)->range.start == start;
}

RoutineLoops *loops_add_routine(Loops *loops, ModuleId module, AddressRange range, Build build)
{
    guint position = count_before(loops, module, range.start);
    if (is_at(loops, position, module, range.start))
        g_ptr_array_remove_index(loops->routines, position);

    RoutineLoops *routine = g_new(RoutineLoops, 1);
    *routine = (RoutineLoops){module, range, build, g_array_new(FALSE, TRUE, sizeof(MachineLoop)),
                              g_array_new(FALSE, FALSE, sizeof(LoopSpan))};
    g_ptr_array_insert(loops->routines, (gint)position, routine);
    return routine;
}

guint32 loops_find_routine(const Loops *loops, const Frame *frame)
{
    if (frame->kind != FRAME_NATIVE)
        return NO_ID;

    guint position = count_before(loops, frame->module, frame->routine.start);
    return is_at(loops, position, frame->module, frame->routine.start) ? position : NO_ID;
}

gboolean loops_has_module(const Loops *loops, ModuleId module)
{
    guint position = count_before(loops, module, 0);
    return position < loops->routines->len && loops_routine(loops, position)->module == module;
}

const LoopSpan *routine_loops_find_span(const RoutineLoops *routine, guint64 address)
{
    guint low = 0;
    for (guint high = routine->spans->len; low < high;) {
        guint middle = low + (high - low) / 2;
        const LoopSpan *span = routine_span(routine, middle);
        if (address >= span->range.end)
            low = middle + 1;
        else if (address < span->range.start)
            high = middle;
        else
            return span;
    }
    return NULL;
}
