/* Hits over the text addresses of one module. Its items are FrameIds. */
#pragma once

#include "present/charts/chart.h"

enum {
    HISTOGRAM_AUTOMATIC_BUCKETS = 0,
};

Chart *histogram_new(const Query *query, ModuleId module);

/* Selecting a frame in another module also changes it. */
ModuleId histogram_module(const Chart *chart);
void histogram_set_module(Chart *chart, ModuleId module);

/* In bytes. Automatic buckets follow the zoom, down to single instructions. */
void histogram_set_bucket_size(Chart *chart, guint64 size);
