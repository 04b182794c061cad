/* Finds, in each stack, the line that wants the memory. */
#pragma once

#include "model/code.h"

/* One of the sites of a stack's innermost frame, of which inlining makes several. */
typedef struct {
    StackId stack;
    ScopeId scope;
} CallPlace;

static inline const Site *place_site(const Code *code, CallPlace place)
{
    return &code_scope(code, place.scope)->site;
}

static inline CallPlace place_at_end_of(const Code *code, StackId stack)
{
    return (CallPlace){stack, code_frame(code, code_stack(code, stack)->frame)->scope};
}

/* The place that has called this one. After the outermost, its stack is NO_ID. */
CallPlace place_outside(const Code *code, CallPlace place);

/* The next of the user's lines further out that is in another routine, or NULL. */
const Site *place_find_caller(const Code *code, CallPlace place);

/* By stack: the innermost of the user's lines that is not in a wrapper, or failing that the next
 * best. A wrapper is known by its name, or by `is_wrapper`, which is by function and may be NULL.
 */
CallPlace *owner_search(const Code *code, const gboolean *is_wrapper);
