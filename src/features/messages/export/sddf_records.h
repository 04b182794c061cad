/* The kinds of record that we write as SDDF. One table makes both descriptors and records. */
#pragma once

#include <glib.h>
#include <stdio.h>

typedef enum {
    SDDF_TRACE,
    SDDF_PROCESS,
    SDDF_LANE,
    SDDF_SITE,
    SDDF_TOTAL,
    SDDF_CALL,
    SDDF_SEND,
    SDDF_RECEIVE,
    SDDF_COLLECTIVE,
    SDDF_REGION_START,
    SDDF_REGION_END,
    SDDF_LANE_END,
    SDDF_RECORD_COUNT,
} SddfRecord;

typedef union {
    gint64 whole;
    double seconds;
    const char *text; /* NULL is written as an empty one. */
} SddfCell;

void sddf_write_head(FILE *output);

/* `cells` are its fields after the time, in the table's order. */
void sddf_write_record(FILE *output, SddfRecord record, double time, const SddfCell *cells);
