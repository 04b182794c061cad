/* Goes through the samples of several series as one, in the order of their times. */
#pragma once

#include "model/series.h"

typedef struct SampleMerge SampleMerge;

SampleMerge *sample_merge_new(void);
void sample_merge_free(SampleMerge *merge);

void sample_merge_add(SampleMerge *merge, const Series *series);

/* FALSE after the last. */
gboolean sample_merge_next(SampleMerge *merge, Sample *sample);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SampleMerge, sample_merge_free)
