#include "binary/loops/variables.h"

enum {
    MOST_VARIABLES = 256,
    LONGEST_PROLOGUE = 12,
};

static gboolean sets_frame_pointer(const Operation *operation)
{
    Formula value = operation->assignment;
    return operation->assigned == FRAME_POINTER &&
           (value.base == STACK_POINTER || value.index == STACK_POINTER);
}

gboolean variables_is_in_frame(const Variables *variables, const Operation *operation)
{
    Register base = operation->memory.base;
    return (operation->loads || operation->stores) && operation->memory.index == NO_REGISTER &&
           (base == STACK_POINTER || (base == FRAME_POINTER && variables->has_frame_pointer));
}

/* Without a frame pointer, that register may still get the address of an array on the stack. */
static gboolean has_frame_pointer(const GArray *operations)
{
    for (guint i = 0; i < MIN(operations->len, LONGEST_PROLOGUE); i++) {
        const Operation *operation = &g_array_index(operations, Operation, i);
        if (sets_frame_pointer(operation))
            return TRUE;
    }
    return FALSE;
}

Variables *variables_new(const GArray *operations)
{
    g_autoptr(IdMap) by_place = id_map_new();
    Variables *variables = g_new(Variables, 1);
    *variables =
        (Variables){FIRST_SLOT, has_frame_pointer(operations), g_new(Variable, operations->len)};

    for (guint i = 0; i < operations->len; i++) {
        const Operation *operation = &g_array_index(operations, Operation, i);
        variables->slots[i] = NO_ID;
        if (!variables_is_in_frame(variables, operation))
            continue;

        guint64 place = id_pair(operation->memory.base, (guint32)operation->memory.offset);
        if (id_map_get(by_place, place) == NO_ID && variables->count < MOST_VARIABLES)
            id_map_set(by_place, place, variables->count++);
        variables->slots[i] = id_map_get(by_place, place);
    }
    return variables;
}

void variables_free(Variables *variables)
{
    g_free(variables->slots);
    g_free(variables);
}
