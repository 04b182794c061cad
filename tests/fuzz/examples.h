/* The project's own small files of each format, in tests/data and tests/fuzz/seeds. */
#pragma once

#include "import/formats.h"

typedef struct {
    char *path;
    GBytes *bytes;
    const Format *format;
} Example;

/* An array of Examples, sorted by path. Aborts if a format that is read from memory has none. */
GArray *examples_find(const char *source_folder);
