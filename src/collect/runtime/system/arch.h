/* Picks the one file that holds what is particular to the processor. */
#pragma once

#if defined(__x86_64__)
#include "collect/runtime/system/arch_x86_64.h"
#elif defined(__aarch64__)
#include "collect/runtime/system/arch_aarch64.h"
#else
#error "The collector has not been ported to this processor; see arch_x86_64.h for what it takes."
#endif
