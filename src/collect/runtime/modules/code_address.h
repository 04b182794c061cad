/* A module id and an address in that module's file, packed into one word.
 * Unlike an absolute address it keeps its meaning after the module is unloaded. */
#pragma once

#include "format/format.h"

typedef uint64_t CodeAddress;

#define CODE_ADDRESS_OFFSET_BITS 48
#define CODE_ADDRESS_OFFSET_MASK ((UINT64_C(1) << CODE_ADDRESS_OFFSET_BITS) - 1)

static inline CodeAddress code_address_make(uint32_t module, uint64_t offset)
{
    return (uint64_t)module << CODE_ADDRESS_OFFSET_BITS | (offset & CODE_ADDRESS_OFFSET_MASK);
}

static inline uint32_t code_address_module(CodeAddress code)
{
    return code >> CODE_ADDRESS_OFFSET_BITS;
}

static inline uint64_t code_address_offset(CodeAddress code)
{
    return code & CODE_ADDRESS_OFFSET_MASK;
}

static inline CodeAddress code_address_of_marker(CaptureMarker marker)
{
    return code_address_make(CAPTURE_MODULE_MARKER, marker);
}
