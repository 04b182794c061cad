/* Turns a run's files into bundles, on all cores. */
#pragma once

#include "import/vprof/bundle.h"
#include "load/inputs.h"

/* The bytes in the files whose detail can be reduced. */
typedef struct {
    guint64 samples;
    guint64 readings;
} RunSize;

RunSize bundling_measure(const GArray *data_files);

/* All of it, unless the run is too large to be held in memory and gone through quickly. */
Detail bundling_detail(RunSize size);

/* Whether a file of that format can go into a bundle. */
gboolean bundling_takes(const DataFile *file);

/* What came of some files that follow each other. */
typedef struct {
    GByteArray *records;
    GPtrArray *failures; /* A message for each file that could not be read. */
    guint end;           /* The index after its last file. */
} Batch;

/* Calls `take` on the caller's thread for one batch after the other, until it returns FALSE. */
gboolean bundling_run(const DataFile *files, guint count, Detail detail,
                      gboolean (*take)(const Batch *batch, gpointer data), gpointer data);
