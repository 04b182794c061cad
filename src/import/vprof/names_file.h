/* The file that lets a run outlive its build: the names and lines of its addresses, its loops, and
 * its hot sources. help/internals/names-format.md gives its bytes. */
#pragma once

#include "format/run_layout.h"
#include "import/formats.h"
#include "model/names.h"

enum {
    NAMES_MAGIC_SIZE = sizeof NAMES_MAGIC - 1,
    NAMES_VERSION = 2, /* Version 1 has no checksum. */
};

/* These numbers are in users' files: add to them, never change them. */
typedef enum {
    NAMES_RECORD_TEXT = 1,
    NAMES_RECORD_MODULE = 2,
    NAMES_RECORD_FUNCTION = 3,
    NAMES_RECORD_LOCATION = 4,
    NAMES_RECORD_SOURCE = 5,
    NAMES_RECORD_END = 6,
    NAMES_RECORD_ROUTINE = 7,
    NAMES_RECORD_LOOP = 8,
    NAMES_RECORD_SPANS = 9,
} NamesRecordType;

/* Adds to `input->stored_names` and to the profile's sources. */
extern const Format names_format;

/* The start of a file: every module of `code` whose own file has been read. */
GByteArray *names_file_begin(const Code *code, const Loops *loops);

void names_file_add_source(GByteArray *file, const char *recorded, const SourceFile *source);

void names_file_end(GByteArray *file);
