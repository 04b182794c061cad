/* Reads the few fixed sequences of instructions that the linker and the C library put into every
 * program: the entries of the PLT, and the start that leads to main(). A processor is a
 * LinkerCode, and needs no decoder. */
#pragma once

#include "binary/relocations.h"

typedef struct {
    AddressRange range;
    guint64 slot; /* That it jumps through. */
} PltEntry;

typedef struct {
    /* Appends the PltEntries of a section. */
    void (*list_plt_entries)(const ObjectFile *file, const GElf_Shdr *section, GArray *entries);

    /* 0 unless the code at `start` is the C library's usual. */
    guint64 (*find_main)(const ObjectFile *file, const Relocations *relocations, guint64 start);
} LinkerCode;

extern const LinkerCode linker_code_x86;
extern const LinkerCode linker_code_arm;
