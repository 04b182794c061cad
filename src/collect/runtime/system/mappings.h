/* Lists the files that are mapped into the process. For the writer thread. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uintptr_t start;
    uintptr_t offset;
    bool is_executable;
    const char *path;
} Mapping;

/* False from `visit` ends the list. */
void mappings_visit(bool (*visit)(const Mapping *mapping, void *data), void *data);
