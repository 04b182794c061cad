/* Gives the frames in one compilation unit their functions, files, lines and inline chains. */
#pragma once

#include "binary/routine_names.h"

/* The frames of one module, sorted by address. */
typedef struct {
    Code *code;
    ModuleId module;
    const RoutineIndex *routines;
    RoutineNames *names;
    const FrameId *frames;
    const guint64 *addresses; /* As the debug information counts them. */
    guint64 bias;             /* What to add to those to get the frames' addresses. */
    guint count;
    GHashTable *other_walks; /* ScopeWalks, by the Dwarf_CU that was walked for its qualifiers. */
    GHashTable *static_functions; /* FunctionIds, by what every unit says of them. */
} ModuleFrames;

/* Leaves alone the frames that are outside the unit, or already have sites. `skeleton` is the
 * unit itself, unless its entries are in a .dwo file. */
void unit_sites_add(const ModuleFrames *module, Dwarf_Die *skeleton, Dwarf_Die *unit);
