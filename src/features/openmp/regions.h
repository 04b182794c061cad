/* OpenMP's parallel regions: how long each took, and how its threads shared the work. */
#pragma once

#include "query/query.h"

/* One thread of one process. */
typedef struct {
    guint process; /* Its index. */
    guint32 number;
    guint32 tid;
    double entries;
    double work_seconds;
    double work_cpu_seconds;
    double wait_seconds;
} RegionMember;

/* All threads that have one number, as the mean over the region's processes. */
typedef struct {
    double work_seconds;
    double wait_seconds;
} RegionThread;

/* Its times are elapsed, and the mean over its processes. */
typedef struct {
    char *name; /* As "producto (solver.c:12)". */
    Site site;
    FunctionId function; /* The one that holds the pragma. */
    guint process_count;
    double entries;
    double seconds;
    double outermost_seconds;
    double imbalance_seconds;
    GArray *members;
    GArray *threads;         /* By number. */
    GArray *process_seconds; /* By process index. */
} Region;

/* Regions, the longest first. */
const GArray *query_regions(const Query *query);

static inline const Region *query_region(const Query *query, guint index)
{
    return &g_array_index(query_regions(query), Region, index);
}

static inline const RegionThread *region_thread(const Region *region, guint number)
{
    return &g_array_index(region->threads, RegionThread, number);
}

/* Its elapsed time in the process of that index. */
static inline double region_seconds_in(const Region *region, guint process)
{
    const GArray *seconds = region->process_seconds;
    return process < seconds->len ? g_array_index(seconds, double, process) : 0;
}

/* The table and the chart know a region, or with a number one of its threads, by one id. */
enum {
    REGION_MOST_THREADS = 1024,
};

static inline guint32 region_item(guint index, guint32 number)
{
    return index * (REGION_MOST_THREADS + 1) + (number != NO_ID ? number + 1 : 0);
}

static inline guint region_item_index(guint32 item)
{
    return item / (REGION_MOST_THREADS + 1);
}

/* NO_ID for the region itself. */
static inline guint32 region_item_thread(guint32 item)
{
    return item % (REGION_MOST_THREADS + 1) - 1;
}
