/* Numbers the files whose code was seen running. Signal-safe and lock-free.
 * A module is copied here at its first sample, so one that is unloaded at once keeps its name. */
#pragma once

#include "collect/runtime/modules/code_address.h"
#include "collect/runtime/modules/loaded_object.h"

#include <stdatomic.h>

enum {
    MODULES_CAPACITY = 4096,
};

/* Gives CAPTURE_MODULE_NONE once the table is full. */
CodeAddress modules_locate(const LoadedObject *object, uintptr_t address);

/* Fills in what memory told of a module. Its path is the loader's, and may be relative. */
void modules_describe(uint32_t id, CaptureModule *module);

/* Likewise, for an address in whichever object holds it. */
CodeAddress modules_locate_address(uintptr_t address);

extern __attribute__((visibility("hidden"))) atomic_uint modules_current_generation;

/* Never 0. What was learnt about an absolute address holds while this stays the same. */
static inline uint32_t modules_generation(void)
{
    return atomic_load_explicit(&modules_current_generation, memory_order_relaxed);
}

void modules_note_unload(void);

/* Around a dlclose. The first waits while the modules are pinned. */
void modules_begin_unload(void);
void modules_end_unload(void);

/* In the child of a fork, which has no other threads that unload. */
void modules_forget_unloads(void);

/* For the writer thread, whose own stack does not keep the modules that it reads from going.
 * False, and nothing is pinned, while one is being unloaded. */
bool modules_pin(void);
void modules_unpin(void);
