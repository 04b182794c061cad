/* Tells the routines that hand out memory from those that want it. */
#pragma once

#include "query/transforms/transform.h"

/* Ends each stack at its owner: past the allocator, the libraries, and wrappers such as xmalloc. */
extern const Transform allocators_transform;

/* Whether its name is like that of a wrapper, which need not make it one. */
gboolean allocators_may_wrap(const Function *function);

/* Whether it is malloc, free, new or a relative, in a library. */
gboolean allocators_include(const Code *code, FunctionId function);
