/* Where a collector writes sums that go on growing, such as those of a named block. */
#pragma once

#include "collect/runtime/output/capture_file.h"

#include <stdatomic.h>

struct TotalsOutput {
    const WriterPass *pass;
    CaptureWriter *writer;
    bool is_provisional; /* For the file's tail: the sums will be asked for again. */
    uint64_t records;
};

/* The value of an atomic sum of what is not written yet, which then starts again unless this is
 * provisional. */
#define TOTALS_TAKE(output, sum)                                                                   \
    ((output)->is_provisional ? atomic_load(sum) : atomic_exchange(sum, 0))

static inline void totals_finish_record(TotalsOutput *output, CaptureRecordType type)
{
    capture_finish_record(output->writer, type);
    output->records++;
}

/* For the runtime. On a thread of the program, after each capture_file_reset(). */
void totals_output_reset(CaptureFile *file);

/* In place of capture_file_end_pass(). Has the collectors write their totals, for good if they are
 * due, and otherwise into the tail. */
void totals_output_end_pass(const WriterPass *pass);
