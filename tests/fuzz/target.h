/* What libFuzzer calls. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    FUZZ_KEEP = 0,
    FUZZ_DISCARD = -1,
};

/* NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* NOLINTNEXTLINE(readability-identifier-naming): likewise. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
