#include "collect/runtime/output/generated_names.h"

#include "collect/runtime/modules/generated_routines.h"
#include "collect/runtime/modules/named_routines.h"
#include "collect/runtime/system/hash.h"
#include "collect/runtime/system/kernel.h"

#include <string.h>

enum {
    UNNAMED_BITS = 16,
    UNNAMED_CAPACITY = 1 << UNNAMED_BITS,
    MOST_UNNAMED = UNNAMED_CAPACITY / 4 * 3,
};

/* Marks an address whose name has been written. No frame has this bit. */
#define IS_NAMED (UINT64_C(1) << 63)

/* A set of addresses, in which 0 is a free place. */
static uint64_t *unnamed;
static size_t unnamed_count;

static void remember(uint64_t address)
{
    if (unnamed == NULL)
        unnamed = kernel_reserve(UNNAMED_CAPACITY * sizeof *unnamed);
    if (unnamed == NULL || unnamed_count == MOST_UNNAMED || address == 0)
        return;

    size_t index = hash_to_bits(address, UNNAMED_BITS);
    while (unnamed[index] != 0 && unnamed[index] != address)
        index = (index + 1) % UNNAMED_CAPACITY;
    unnamed_count += unnamed[index] == 0;
    unnamed[index] = address;
}

CodeAddress generated_names_apply(CodeAddress frame)
{
    const GeneratedRoutine *routine = generated_routines_find(code_address_offset(frame));
    if (routine == NULL) {
        remember(code_address_offset(frame));
        return frame;
    }

    NamedRoutine named = {CAPTURE_MODULE_IS_GENERATED, .name = routine->name, .path = ""};
    uint32_t module = named_routines_add(&named, named_routines_fingerprint(&named, 0));
    return module != CAPTURE_MODULE_NONE ? code_address_make(module, 0) : frame;
}

void generated_names_write_late(CaptureWriter *writer)
{
    for (size_t i = 0; unnamed_count > 0 && i < UNNAMED_CAPACITY; i++) {
        bool is_waiting = unnamed[i] != 0 && !(unnamed[i] & IS_NAMED);
        const GeneratedRoutine *routine = is_waiting ? generated_routines_find(unnamed[i]) : NULL;
        if (routine == NULL)
            continue;

        capture_add_number(writer, unnamed[i]);
        capture_add_text(writer, routine->name);
        capture_finish_record(writer, CAPTURE_RECORD_LATE_NAME);
        unnamed[i] |= IS_NAMED;
    }
}

void generated_names_forget(void)
{
    if (unnamed_count > 0)
        memset(unnamed, 0, UNNAMED_CAPACITY * sizeof *unnamed);
    unnamed_count = 0;
}
