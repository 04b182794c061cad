/* Joins the moments of a heap profile into fewer. Of each stretch the highest and the last stay, so
 * the peak, the end and the totals are as they were. */
#pragma once

#include "import/vprof/fields.h"

typedef struct HeapSums HeapSums;

/* Writes records to `output`, for about `detail` times as many moments as the file has. */
HeapSums *heap_sums_new(GByteArray *output, double detail, guint moment_count);
void heap_sums_free(HeapSums *sums);

/* FALSE if the record makes no sense. */
gboolean heap_sums_add_moment(HeapSums *sums, Fields *fields);
gboolean heap_sums_add_change(HeapSums *sums, Fields *fields);

/* Before a record that changes what frame ids mean, and at the end. */
void heap_sums_flush(HeapSums *sums);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeapSums, heap_sums_free)
