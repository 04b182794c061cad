/* What a routine is called when only the symbol table tells: one name for each function of the
 * source, so that the rule of model/code.h holds without files and lines. A name depends on the
 * file alone, never on what was sampled. */
#pragma once

#include "binary/routine_index.h"

typedef struct RoutineNames RoutineNames;

/* They borrow from the index. */
RoutineNames *routine_names_new(const RoutineIndex *index);
void routine_names_free(RoutineNames *names);

/* The routine must have a symbol. Local namesakes are "setup [in mesh.c]", or "inner [in a.f90 #2]"
 * within one file. */
const char *routine_names_get(RoutineNames *names, const Routine *routine);

/* As "smooth_x or smooth_y", where several functions have one copy of their code. Otherwise NULL.
 */
const char *routine_names_get_shared(RoutineNames *names, const Routine *routine);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RoutineNames, routine_names_free)
