/* What the hooks do when a call is not simply one more of a known context. Signal-safe, but for a
 * thread's very first call. */
#pragma once

#include <stdint.h>

/* The fields of an Entry, apart, so that the hook can pass them on in registers. */
void slow_path_enter(uintptr_t function, uintptr_t call_site, uintptr_t hook_site, intptr_t stack);
void slow_path_exit(uintptr_t function, intptr_t stack);
