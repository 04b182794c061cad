/* Sums the samples of a capture file by thread, event and stack, over stretches of time. */
#pragma once

#include "format/format.h"

#include <glib.h>

typedef struct SampleSums SampleSums;

/* Appends its records to `output`. A stretch ends as soon as it has no more than `detail` sums for
 * each of its samples, so that a steady thread keeps a sharper timeline than a varied one. */
SampleSums *sample_sums_new(GByteArray *output, double detail);
void sample_sums_free(SampleSums *sums);

/* The samples of one record, with shared frames. */
void sample_sums_add(SampleSums *sums, const CaptureSample *samples, guint count);

/* Ends every stretch. */
void sample_sums_flush(SampleSums *sums);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SampleSums, sample_sums_free)
