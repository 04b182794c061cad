/* libvmon.a can go into a dynamic program, and that be run by vmon. The program's calls reach only
 * its own copy of the collector, so that one records, and the preloaded one stands by. */
#pragma once

#include <elf.h>
#include <stdbool.h>

#define LINKED_COPY_OWNER "vmon"

/* A note, since a program exports no symbols. */
typedef struct {
    Elf64_Nhdr header;
    char owner[8];
} LinkedCopyNote;

#define LINKED_COPY_NOTE                                                                           \
    {                                                                                              \
        {sizeof LINKED_COPY_OWNER, 0, 1}, LINKED_COPY_OWNER                                        \
    }

bool linked_copy_is_present(void);
