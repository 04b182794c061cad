/* In our binary files a checksum record goes before each block of records, and the first one
 * covers the file's header too. Readers skip those records like any that they do not know. */
#pragma once

#include "import/formats.h"

typedef enum {
    BLOCKS_INTACT,
    BLOCKS_CUT_OFF, /* The file ends inside a block, whose records cannot be checked. */
    BLOCKS_DAMAGED,
} BlocksState;

typedef struct {
    BlocksState state;
    gsize size; /* Of the part of the file that may be read. */
} CheckedBlocks;

typedef enum {
    CHECKSUMS_OPTIONAL, /* The file's version is older than they are. */
    CHECKSUMS_REQUIRED,
    CHECKSUMS_BY_IMAGE, /* Each program of a capture has them, or does not. */
} ChecksumRule;

CheckedBlocks checked_blocks_verify(const Input *input, gsize header_size, ChecksumRule rule);

/* Says what is wrong, if anything. TRUE if nothing is. */
gboolean checked_blocks_report(CheckedBlocks blocks, const Input *input, Profile *profile);

/* Appends a block. */
void checked_blocks_add(GByteArray *file, const void *records, gsize size);

/* Makes one block of all that follows the header, which may be nothing yet. */
void checked_blocks_make_first(GByteArray *file, gsize header_size);
