/* What the tests of message traces share. */
#pragma once

#include "features/messages/analysis/tally.h"
#include "support/json_report.h"

#define SEEDS "\"$VPROF_SOURCE\"/tests/fuzz/seeds/"

/* `expected` lists every row of "messages" as "from>to count bytes", with commas between. */
void assert_pairs(Report *report, const char *expected);

/* A member of the report's one row of sums. */
double report_trace_number(Report *report, const char *key);
void assert_all_matched(Report *report);

/* The first of that kind; the test fails without one. */
JsonObject *report_finding(Report *report, const char *kind);
const char *report_warning(Report *report, const char *kind);

/* A run as the window has it. */
typedef struct {
    Profile *profile;
    Query *query;
    const Trace *trace;
    const Tally *tally;
} Loaded;

Loaded *loaded_new(const char *path);
void loaded_free(Loaded *loaded);

/* These append PICL records of a blocking call, with tag 1. */
void picl_send(GString *text, int rank, double enter, double leave, int peer, int bytes);
void picl_receive(GString *text, int rank, double enter, double leave, int peer, int bytes);
void picl_barrier(GString *text, int rank, double enter, double leave);
void picl_life(GString *text, int rank, double begin, double end);

/* Writes a trace of ranks that work, and pass messages at random. The clock of rank r shows
 * `offsets[r] + rates[r] * t` at the true time t. */
void write_random_trace(const char *path, guint32 seed, int rank_count, const double *offsets,
                        const double *rates);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loaded, loaded_free)
