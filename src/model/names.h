/* What the addresses of some modules are in the source, apart from any run: as a thread has worked
 * it out, or as it was stored with a run. */
#pragma once

#include "model/loops/loops.h"

typedef struct {
    Strings *strings;
    Code *code; /* It has no stacks. */
    Loops *loops;
} Names;

Names *names_new(void);
void names_free(Names *names);

guint names_count_nameless(const Names *names, ModuleId module);

/* Gives a frame of `code` the address, routine and sites of one of `names`, in place of any that
 * it has. `function_ids` remembers the functions that were copied between these two. */
void names_apply(const Names *names, FrameId named, Code *code, FrameId target,
                 IdMap *function_ids);

/* Copies the loops of one module of `names` to the module `target` of `code`. They replace any
 * that a routine has. */
void names_apply_loops(const Names *names, ModuleId module, Code *code, ModuleId target,
                       Loops *loops, IdMap *function_ids);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Names, names_free)
