/* Fuzzes the collector's unwinder. The bytes are a loaded object that begins with .eh_frame_hdr,
 * and this file stands in for the loader and the kernel. */

#include "collect/runtime/modules/generated_routines.h"
#include "collect/runtime/modules/modules.h"
#include "collect/runtime/system/safe_memory.h"
#include "collect/stack/unwind/file_tables.h"
#include "collect/stack/unwind/static_index.h"
#include "collect/stack/unwind/unwinder.h"
#include "fuzz/target.h"

#include <glib.h>

enum {
    INDEX_HEADER_SIZE = 12,
    INDEX_ENTRY_SIZE = 8,
    MOST_FUNCTIONS = 32,
    MOST_FRAMES = 8,
    STACK_WORDS = ARCH_SMALLEST_PAGE_SIZE / sizeof(uintptr_t),
};

atomic_uint modules_current_generation;

static LoadedObject object;
static _Alignas(ARCH_SMALLEST_PAGE_SIZE) uintptr_t stack[STACK_WORDS];

bool loaded_object_at(uintptr_t address, LoadedObject *found)
{
    *found = object;
    return true;
}

CodeAddress modules_locate(const LoadedObject *in, uintptr_t address)
{
    return code_address_make(CAPTURE_MODULE_NONE, address);
}

bool object_lookup(uintptr_t address, LoadedObject *found)
{
    return loaded_object_at(address, found);
}

const GeneratedRoutine *generated_routines_find(uintptr_t address)
{
    return NULL;
}

const GeneratedRoutine *generated_routines_meet(uintptr_t address)
{
    return NULL;
}

uintptr_t static_index_search(uintptr_t address)
{
    return 0;
}

bool safe_memory_is_readable(uintptr_t address)
{
    return address - (uintptr_t)stack < sizeof stack;
}

bool safe_memory_copy(void *copy, uintptr_t address, size_t size)
{
    if (address < object.start || address > object.end || size > object.end - address)
        return false;
    memcpy(copy, (const void *)address, size);
    return true;
}

/* The same bytes serve as .debug_frame, and as the code of one routine. */
bool file_tables_find_description(const LoadedObject *in, CodeAddress code,
                                  FrameDescription *description)
{
    return debug_frame_read(cursor_in_object(in, in->start),
                            (code_address_offset(code) - in->start) % UINT8_MAX, description);
}

uintptr_t file_tables_find_routine(const LoadedObject *in, CodeAddress code)
{
    return in->start;
}

static uintptr_t function_in_index(size_t number)
{
    int32_t offset = 0;
    memcpy(&offset, (const char *)object.start + INDEX_HEADER_SIZE + number * INDEX_ENTRY_SIZE,
           sizeof offset);
    return object.start + (uintptr_t)offset;
}

static void walk_from(uintptr_t address)
{
    static Unwinder unwinder;
    CodeAddress frames[MOST_FRAMES];
    FrameState state = {.readable_page = UINTPTR_MAX};

    for (size_t i = 0; i < ARCH_REGISTER_COUNT; i++)
        state.registers[i] = (uintptr_t)&stack[STACK_WORDS / 2];
    state.registers[ARCH_PROGRAM_COUNTER] = address;

    size_t depth = unwinder_walk_from(&unwinder, state, frames, MOST_FRAMES);
    g_assert_cmpuint(depth, >, 0);
    g_assert_cmpuint(depth, <=, MOST_FRAMES);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const uintptr_t offsets[] = {0, 5, 12, 40, 300};
    if (size < INDEX_HEADER_SIZE + INDEX_ENTRY_SIZE)
        return FUZZ_DISCARD;

    uintptr_t start = (uintptr_t)bytes;
    size_t count = MIN((size - INDEX_HEADER_SIZE) / INDEX_ENTRY_SIZE, MOST_FUNCTIONS);
    object = (LoadedObject){.start = start, .end = start + size, .eh_frame_index = start};
    modules_current_generation++;

    for (size_t i = 0; i < STACK_WORDS; i++)
        stack[i] = function_in_index(i % count) + offsets[1];
    for (size_t i = 0; i < count * G_N_ELEMENTS(offsets); i++)
        walk_from(function_in_index(i % count) + offsets[i / count]);
    return FUZZ_KEEP;
}
