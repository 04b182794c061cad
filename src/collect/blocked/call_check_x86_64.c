#include "collect/blocked/call_check_x86_64.h"

#include "collect/runtime/system/safe_memory.h"
#include "collect/stack/unwind/eh_frame_search.h"

#include <string.h>

enum {
    CALL = 0xe8,
    JUMP = 0xe9,
    SHORT_JUMP = 0xeb,
    TWO_BYTE_OPCODE = 0x0f,
    CONDITIONAL_JUMP = 0x80, /* In the upper half of the second byte. */
    INDIRECT = 0xff,
    INDIRECT_CALL = 2, /* These two are in the middle bits of the byte that follows. */
    INDIRECT_JUMP = 4,
    JUMP_THROUGH_TABLE = 0x25,
    BOUNDS_PREFIX = 0xf2,

    DIRECT_SIZE = 5,
    LONGEST_CALL = 7,
    STUB_SIZE = 11,
    LONGEST_SEARCHED_FUNCTION = 16 * 1024,
};

static const uint8_t branch_target[] = {0xf3, 0x0f, 0x1e, 0xfa}; /* endbr64 */

bool call_check_find_function(uintptr_t address, FrameDescription *function)
{
    LoadedObject object;
    return loaded_object_at(address, &object) && eh_frame_find(&object, address, function);
}

static uintptr_t add_offset(uintptr_t base, const uint8_t *bytes)
{
    int32_t offset = 0;
    memcpy(&offset, bytes, sizeof offset);
    return base + (uintptr_t)(intptr_t)offset;
}

/* Where a PLT entry leads. Any other address is returned as it is. */
static uintptr_t follow_stub(uintptr_t address)
{
    uint8_t code[STUB_SIZE];
    if (!safe_memory_copy(code, address, sizeof code))
        return address;

    size_t at = memcmp(code, branch_target, sizeof branch_target) == 0 ? sizeof branch_target : 0;
    at += code[at] == BOUNDS_PREFIX;
    if (code[at] != INDIRECT || code[at + 1] != JUMP_THROUGH_TABLE)
        return address;

    uintptr_t entry = add_offset(address + at + 2 + sizeof(int32_t), code + at + 2);
    uintptr_t target = 0;
    return safe_memory_copy(&target, entry, sizeof target) ? target : address;
}

static bool holds(const FrameDescription *function, uintptr_t address)
{
    return address - function->function_start < function->function_size;
}

/* Instructions are not decoded, so this errs towards yes. */
static bool may_jump_to(const FrameDescription *from, size_t at, const FrameDescription *to)
{
    const uint8_t *code = (const uint8_t *)from->function_start + at;
    size_t left = from->function_size - at;

    if (left >= 2 && code[0] == INDIRECT)
        return (code[1] >> 3 & 7) == INDIRECT_JUMP && code[1] >> 6 != 2;
    if (left >= 2 && code[0] == SHORT_JUMP)
        return holds(to, (uintptr_t)code + 2 + (uintptr_t)(intptr_t)(int8_t)code[1]);
    if (left > DIRECT_SIZE && code[0] == TWO_BYTE_OPCODE && (code[1] & 0xf0) == CONDITIONAL_JUMP)
        return holds(to, add_offset((uintptr_t)code + DIRECT_SIZE + 1, code + 2));
    if (left < DIRECT_SIZE || code[0] != JUMP)
        return false;

    uintptr_t target = add_offset((uintptr_t)code + DIRECT_SIZE, code + 1);
    return !holds(from, target) && holds(to, follow_stub(target));
}

/* Directly, through the PLT, by a tail call, or by a jump into the part that is rarely run. */
static bool leads_to(uintptr_t target, const FrameDescription *function)
{
    if (holds(function, target))
        return true;

    FrameDescription called;
    target = follow_stub(target);
    if (holds(function, target))
        return true;
    if (!call_check_find_function(target, &called))
        return false;

    for (size_t at = 0; at < called.function_size && at < LONGEST_SEARCHED_FUNCTION; at++) {
        if (may_jump_to(&called, at, function))
            return true;
    }
    return false;
}

/* From the two bytes after its opcode. */
static size_t size_of_indirect_call(uint8_t operand, uint8_t index)
{
    unsigned mode = operand >> 6;
    unsigned base = operand & 7;
    bool has_index = mode != 3 && base == 4;
    bool has_no_base = mode == 0 && (has_index ? index & 7 : base) == 5;
    size_t offset_size = mode == 2 || has_no_base ? sizeof(int32_t) : mode == 1;

    return (operand >> 3 & 7) == INDIRECT_CALL ? 2 + has_index + offset_size : 0;
}

bool call_check_may_return_to(const FrameDescription *function, uintptr_t return_address)
{
    FrameDescription caller;
    uint8_t code[LONGEST_CALL + 1];
    if (!call_check_find_function(return_address - 1, &caller))
        return false;
    if (caller.is_signal_frame)
        return true;
    if (!safe_memory_copy(code, return_address - LONGEST_CALL, sizeof code))
        return false;

    const uint8_t *end = code + LONGEST_CALL;
    if (end[-DIRECT_SIZE] == CALL &&
        leads_to(add_offset(return_address, end - sizeof(int32_t)), function))
        return true;

    for (const uint8_t *start = code; start <= end - 2; start++) {
        if (start[0] == INDIRECT && start + size_of_indirect_call(start[1], start[2]) == end)
            return true;
    }
    return false;
}
