/* Fuzzes the collector's readers of perf maps and jitdump files, with the bytes as both. This file
 * stands in for the table of routines. */

#include "collect/generated/jitdump.h"
#include "collect/generated/perf_map.h"
#include "collect/runtime/modules/generated_routines.h"
#include "features/generated/source_names.h"
#include "fuzz/target.h"
#include "model/text.h"

#include <sys/mman.h>
#include <unistd.h>

void generated_routines_add(const GeneratedRoutine *routine)
{
    g_autofree char *symbol = text_make_printable(routine->name);
    g_autofree char *name = generated_source_name(symbol);
    g_assert_nonnull(name);
}

const GeneratedRoutine *generated_routines_find(uintptr_t address)
{
    static const GeneratedRoutine known = {.name = "known"};
    return address % 2 == 0 ? &known : NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int descriptor = memfd_create("generated", MFD_CLOEXEC);
    g_assert_cmpint(write(descriptor, bytes, size), ==, size);

    g_assert_cmpint(perf_map_read(descriptor, 0, true), ==, size);
    g_assert_cmpint(jitdump_read(descriptor, 0, (off_t)size), <=, size);
    close(descriptor);
    return FUZZ_KEEP;
}
