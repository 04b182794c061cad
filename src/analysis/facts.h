/* What ran, where and for how long: the head of every summary. */
#pragma once

#include "analysis/analysis.h"

typedef struct {
    const char *label;
    char *value;
} Fact;

/* An empty array of Facts, and a way to fill it that takes over the value. */
GArray *facts_new(void);
void facts_add(GArray *facts, const char *label, char *value);

GArray *facts_of_run(const Analysis *analysis);

/* The program that the run is named after: the one with the most CPU time. */
const char *facts_main_program(const Analysis *analysis);

/* The most memory that all processes held at once. */
char *facts_describe_job_peak(const Analysis *analysis);

/* The date and time, as the user's locale writes them. */
char *facts_format_date(gint64 unix_microseconds);
