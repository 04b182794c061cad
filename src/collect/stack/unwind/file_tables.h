/* What only a module's file tells of code that .eh_frame does not describe: .debug_frame, and where
 * the routines start. The file is read when the module first needs it. Signal-safe and lock-free;
 * while one thread reads a file, the others find nothing. */
#pragma once

#include "collect/runtime/modules/code_address.h"
#include "collect/stack/unwind/eh_frame.h"

/* `code` is in `object`. */
bool file_tables_find_description(const LoadedObject *object, CodeAddress code,
                                  FrameDescription *description);

/* In memory; or 0. */
uintptr_t file_tables_find_routine(const LoadedObject *object, CodeAddress code);
