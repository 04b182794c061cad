/* A bundle holds many of a run's files, with the stacks that they share spelt out once. Threads
 * make bundles so that a large run loads on all cores, and a merged file is a row of them.
 * help/internals/merged-format.md gives the bytes. */
#pragma once

#include "import/formats.h"

#define BUNDLE_WARNING_SUMMED "summed-samples"
#define BUNDLE_WARNING_THINNED "thinned-readings"

#define MERGED_MAGIC "\x89VJOB\r\n\x1a"

enum {
    MERGED_MAGIC_SIZE = sizeof MERGED_MAGIC - 1,
    MERGED_VERSION = 2,
    MERGED_FIRST_VERSION_WITH_CHECKSUMS = 2,
};

/* These numbers are in users' files: add to them, never change them. */
typedef enum {
    BUNDLE_RECORD_STACKS = 1,
    BUNDLE_RECORD_FILE = 2,
    BUNDLE_RECORD_CONDENSED = 3,
    BUNDLE_RECORD_END = 4,
    BUNDLE_RECORD_LEFT_OUT = 5,
} BundleRecordType;

/* The share of each that may be kept, where 1 is all. Totals are exact at any share. */
typedef struct {
    double samples;
    double readings;
} Detail;

typedef struct Bundle Bundle;

Bundle *bundle_new(Detail detail);
void bundle_add(Bundle *bundle, const Format *format, const Input *input);

/* Frees the bundle, and returns its records. */
GByteArray *bundle_finish(Bundle *bundle);

/* The parts of a merged file: the start, bundles and warnings in any order, and the end. */
GByteArray *merged_file_start(void);
GByteArray *merged_file_bundle(const GByteArray *records);
GByteArray *merged_file_left_out(const char *warning);
GByteArray *merged_file_end(void);

/* The input is the records of one bundle. A file in it that cannot be used is a warning. */
void bundle_read(const Input *input, Profile *profile);

extern const Format merged_format;
