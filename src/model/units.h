/* Numbers as people read them: "1.24 s", "38 MiB". */
#pragma once

#include <glib.h>

typedef enum {
    UNIT_COUNT,
    UNIT_SECONDS,
    UNIT_BYTES,
    UNIT_BYTES_PER_SECOND,
    UNIT_SHARE, /* 1 is shown as 100%. */
} Unit;

/* A multiple of a unit, such as ms or GiB. */
typedef struct {
    double size;
    const char *symbol;
} UnitScale;

UnitScale unit_scale_for(Unit unit, double value);

char *unit_format(Unit unit, double value);

/* A point in time, with digits enough to tell it from one that is `step` seconds away. */
char *unit_format_moment(double time, double step);

/* As "from 104.717 s to 104.797 s". `to` may be infinite. */
char *unit_format_time_range(double from, double to);
