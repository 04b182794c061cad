#include "features/messages/traces.h"

#include "load/load.h"

#include <math.h>

enum {
    RANDOM_STEPS = 400,
    STEPS_PER_BARRIER = 50,
};

#define LATENCY 2e-5
#define LONGEST_WORK 1e-3

void assert_pairs(Report *report, const char *expected)
{
    g_autoptr(GString) pairs = g_string_new(NULL);
    for (guint i = 0; i < report_count(report, "messages"); i++) {
        JsonObject *row = report_row(report, "messages", i);
        g_string_append_printf(pairs, "%s%.0f>%.0f %.0f %.0f", i > 0 ? ", " : "",
                               row_number(row, "from"), row_number(row, "to"),
                               row_number(row, "count"), row_number(row, "bytes"));
    }
    g_assert_cmpstr(pairs->str, ==, expected);
}

double report_trace_number(Report *report, const char *key)
{
    g_assert_cmpuint(report_count(report, "trace"), ==, 1);
    return row_number(report_row(report, "trace", 0), key);
}

void assert_all_matched(Report *report)
{
    g_assert_cmpfloat(report_trace_number(report, "unmatched_sends"), ==, 0);
    g_assert_cmpfloat(report_trace_number(report, "unmatched_receives"), ==, 0);
}

JsonObject *report_finding(Report *report, const char *kind)
{
    JsonObject *finding = report_find(report, "findings", "kind", kind);
    g_assert_nonnull(finding);
    return finding;
}

const char *report_warning(Report *report, const char *kind)
{
    JsonObject *warning = report_find(report, "warnings", "kind", kind);
    g_assert_nonnull(warning);
    return row_text(warning, "text");
}

Loaded *loaded_new(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Filter) filter = filter_new();
    Loaded *loaded = g_new(Loaded, 1);

    loaded->profile = load_profile((const char *[]){path, NULL}, NULL, &error);
    g_assert_no_error(error);
    loaded->query = query_new(loaded->profile, filter, &error);
    g_assert_no_error(error);
    loaded->trace = loaded->profile->trace;
    loaded->tally = query_tally(loaded->query);
    return loaded;
}

void loaded_free(Loaded *loaded)
{
    query_free(loaded->query);
    profile_free(loaded->profile);
    g_free(loaded);
}

void picl_send(GString *text, int rank, double enter, double leave, int peer, int bytes)
{
    g_string_append_printf(text, "-3 -21 %.9f %d 0 3 2 %d 1 %d\n-4 -21 %.9f %d 0 0\n", enter, rank,
                           bytes, peer, leave, rank);
}

void picl_receive(GString *text, int rank, double enter, double leave, int peer, int bytes)
{
    g_string_append_printf(text, "-3 -52 %.9f %d 0 0\n-4 -52 %.9f %d 0 3 2 %d 1 %d\n", enter, rank,
                           leave, rank, bytes, peer);
}

void picl_barrier(GString *text, int rank, double enter, double leave)
{
    g_string_append_printf(text, "-3 -402 %.9f %d 0 0\n-4 -402 %.9f %d 0 0\n", enter, rank, leave,
                           rank);
}

void picl_life(GString *text, int rank, double begin, double end)
{
    g_string_append_printf(text, "-3 -901 %.9f %d 0 0\n-4 -901 %.9f %d 0 0\n", begin, rank, end,
                           rank);
}

void write_random_trace(const char *path, guint32 seed, int rank_count, const double *offsets,
                        const double *rates)
{
#define SHOWN(rank, time) (offsets[rank] + rates[rank] * (time))
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree double *now = g_new0(double, rank_count);

    for (int step = 1; step <= RANDOM_STEPS; step++) {
        int from = g_rand_int_range(random, 0, rank_count);
        int to = (from + g_rand_int_range(random, 1, rank_count)) % rank_count;
        double sent = now[from] + g_rand_double(random) * LONGEST_WORK;
        double asked = now[to] + g_rand_double(random) * LONGEST_WORK;
        now[from] = sent + LATENCY / 2;
        now[to] = fmax(sent, asked) + LATENCY;
        picl_send(text, from, SHOWN(from, sent), SHOWN(from, now[from]), to, step);
        picl_receive(text, to, SHOWN(to, asked), SHOWN(to, now[to]), from, step);
        if (step % STEPS_PER_BARRIER != 0)
            continue;

        double last = 0;
        for (int rank = 0; rank < rank_count; rank++)
            last = fmax(last, now[rank]);
        for (int rank = 0; rank < rank_count; rank++) {
            picl_barrier(text, rank, SHOWN(rank, now[rank]), SHOWN(rank, last + LATENCY));
            now[rank] = last + LATENCY;
        }
    }
    for (int rank = 0; rank < rank_count; rank++)
        picl_life(text, rank, SHOWN(rank, 0), SHOWN(rank, now[rank]));
    write_file(path, text->str);
#undef SHOWN
}
