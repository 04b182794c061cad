/* What the wrappers call for the few blocks that are followed. Signal-safe, and it keeps errno. */
#pragma once

#include "collect/heap/live_blocks.h"

/* For an allocation that sampling_skips() did not skip. False if the heap is not profiled. */
bool tracking_is_wanted(void);

/* Comes after that, and returns the block, which may be NULL. */
void *tracking_add_block(void *block, size_t size);

/* Before the allocator has the block again, since another thread could then get its address.
 * Returns its size, or 0 if it was not followed. */
size_t tracking_remove_block(void *block);

/* For a block of that size which the allocator did not take after all. */
void tracking_restore_block(void *block, size_t size);

/* Mappings cost a system call anyway, and so are all followed. A kind is a CaptureHeapKind. */
void tracking_add_mapping(void *start, size_t size, uint32_t kind);

/* Returns the kind of one that was in the range, or 0. */
uint32_t tracking_remove_mappings(void *start, size_t size);

/* Whether the heap of this process is profiled. It is decided at the first allocation, since other
 * libraries' constructors can run before ours. */
bool tracking_is_on(void);
void tracking_turn_off(void);

/* In the child of a fork. What it has inherited stays on its parent's accounts. */
void tracking_restart(void);

/* True once for each rise of the peak that should reach the disk at once. */
bool tracking_take_urgency(void);
