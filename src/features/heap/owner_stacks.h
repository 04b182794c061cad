/* Ends each of the heap's stacks at its owner: past the allocator, the libraries, and wrappers such
 * as xmalloc. Every page has its owners from here, and so they all agree. */
#pragma once

#include "query/transforms/transform.h"

extern const Transform owner_stacks_transform;
