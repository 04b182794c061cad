/* The mappings that are being followed. Unlike blocks, they can be given back in part.
 * All of it needs the heap's lock, except where noted. */
#pragma once

#include "collect/heap/live_blocks.h"

/* It must overlap no other. False if memory has run out. */
bool mappings_insert(LiveBlock *mapping);

/* Takes the range out of every mapping that it overlaps. Returns the kind of one of them, or 0. */
uint32_t mappings_cut(uintptr_t start, size_t size);

/* Needs no lock. */
bool mappings_are_none(void);

/* In the child of a fork. */
void mappings_forget(void);
