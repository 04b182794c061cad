/* Lists of labels and values. */
#pragma once

#include "query/query.h"

typedef struct {
    const char *label;
    char *value;
} Fact;

/* An empty array of Facts, and a way to fill it that takes over the value. */
GArray *facts_new(void);
void facts_add(GArray *facts, const char *label, char *value);

/* The most memory that all processes held at once. */
char *facts_describe_job_peak(const Query *query);

/* The date and time, as the user's locale writes them. */
char *facts_format_date(gint64 unix_microseconds);
