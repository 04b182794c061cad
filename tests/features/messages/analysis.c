/* Clocks, waits and the sums over a trace, on traces whose every time is known. */

#include "features/messages/analysis/concurrency.h"
#include "features/messages/analysis/critical_path.h"
#include "features/messages/analysis/message.h"
#include "features/messages/analysis/pending.h"
#include "features/messages/link/collectives.h"
#include "features/messages/traces.h"

#include <math.h>

#define EXACT 1e-9

static const double right_offsets[] = {0, 0, 0, 0, 0};
static const double right_rates[] = {1, 1, 1, 1, 1};

/* Rank 0 works for 6 s, and the message goes on through rank 1 to rank 2, which works until 10 s.
 * Rank 0 also sends two early, which wait at rank 2. */
static void write_chain(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    picl_send(text, 0, 1, 1, 2, 100);
    picl_send(text, 0, 2, 2, 2, 200);
    picl_send(text, 0, 6, 6.5, 1, 8);
    picl_receive(text, 1, 1, 7, 0, 8);
    picl_send(text, 1, 7, 7, 2, 8);
    picl_receive(text, 2, 0.5, 8, 1, 8);
    picl_receive(text, 2, 8, 8, 0, 100);
    picl_receive(text, 2, 9, 9, 0, 200);
    for (int rank = 0; rank < 3; rank++)
        picl_life(text, rank, 0, rank == 2 ? 10 : 8);
    write_file("chain.trf", text->str);
}

static void test_states_and_efficiency(void)
{
    write_chain();
    g_autoptr(Report) report = report_of("chain.trf");
    assert_near(report_trace_number(report, "busy_seconds"), 7.5 + 2 + 2.5, EXACT);
    assert_near(report_trace_number(report, "overhead_seconds"), 0.5 + 1 + 1, EXACT);
    assert_near(report_trace_number(report, "idle_seconds"), 5 + 6.5, EXACT);
    assert_near(report_trace_number(report, "load_balance"), 4 / 7.5, EXACT);
    assert_near(report_trace_number(report, "communication_efficiency"), 0.75, EXACT);

    /* Rank 2 waits longest, and for rank 1, which is only the messenger. */
    JsonObject *finding = report_finding(report, "late-sender");
    assert_contains(row_text(finding, "advice"), "as soon as the data is ready");
    g_assert_cmpfloat(row_number(finding, "rank"), ==, 0);
    assert_contains(row_text(finding, "text"),
                    "11.5 s (38.3% of the time): they hold up rank 2 and 1 other");
}

/* The first send is over before its receive begins, and the second blocks until then. */
static void test_a_message_names_the_end_that_waited(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    picl_send(text, 0, 1, 2, 1, 10);
    picl_receive(text, 1, 3, 3, 0, 10);
    picl_send(text, 0, 4, 10, 1, 20);
    picl_receive(text, 1, 9, 10, 0, 20);
    picl_send(text, 0, 13, 13, 1, 30);
    picl_receive(text, 1, 11, 14, 0, 30);
    write_file("waits.trf", text->str);

    g_autofree char *rows = shell_output("cprof --table messages waits.trf | cut -d, -f5,7,12");
    g_assert_cmpstr(rows, ==, "bytes,waited,waiter\n10,0,\n20,5,0\n30,2,1\n");

    g_autofree char *longest =
        shell_output("cprof --view spacetime --export waits.pdf waits.trf &&"
                     " pdftotext -layout waits.pdf - | sed -n '/Longest waits/,$p' |"
                     " grep -o '[123]0 B' | xargs");
    g_assert_cmpstr(longest, ==, "20 B 30 B 10 B\n");
}

static void test_filters(void)
{
    write_chain();
    g_autoptr(Report) late = report_of("--time 6.5:8.5 chain.trf");
    assert_pairs(late, "0>1 1 8, 0>2 1 100, 1>2 1 8");
    assert_near(report_trace_number(late, "idle_seconds"), 0.5, EXACT);

    g_autoptr(Report) one = report_of("--rank 1 chain.trf");
    assert_pairs(one, "0>1 1 8, 1>2 1 8");
    assert_near(report_trace_number(one, "idle_seconds"), 5, EXACT);
}

static void test_concurrency_queues_and_critical_path(void)
{
    write_chain();
    g_autoptr(Loaded) run = loaded_new("chain.trf");

    g_autoptr(GArray) seconds = concurrency_measure(run->tally);
    static const double busy[] = {0.5, 7.5, 1.5, 0.5};
    for (guint count = 0; count < G_N_ELEMENTS(busy); count++)
        assert_near(g_array_index(seconds, StateSeconds, count).of[STATE_BUSY], busy[count], EXACT);

    g_autoptr(GPtrArray) traffic = pending_in_all(run->tally, MEASURE_MESSAGES);
    g_autoptr(GPtrArray) queues = pending_by_receiver(run->tally, MEASURE_BYTES);
    g_assert_cmpfloat(steps_level_at(traffic->pdata[0], 6.5), ==, 3);
    g_assert_cmpfloat(steps_level_at(traffic->pdata[0], 9.5), ==, 0);
    g_assert_cmpfloat(steps_level_at(queues->pdata[2], 1.5), ==, 100);
    g_assert_cmpfloat(steps_peak_between(queues->pdata[2], 0, 10), ==, 308);
    g_assert_cmpfloat(steps_peak_between(queues->pdata[0], 0, 10), ==, 0);

    g_autoptr(GArray) path = critical_path_find(run->tally);
    g_autofree double *on_path = critical_path_seconds_by_lane(run->tally, path);
    assert_near(on_path[0], 6, EXACT);
    assert_near(on_path[1], 1, EXACT);
    assert_near(on_path[2], 3, EXACT);
}

static void test_unmatched_messages_are_counted_and_listed(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    picl_send(text, 0, 1, 2, 1, 10);
    picl_send(text, 0, 3, 4, 1, 20);
    picl_send(text, 0, 5, 6, 9, 30);
    picl_receive(text, 1, 1, 2, 0, 10);
    picl_receive(text, 1, 3, 4, 7, 40);
    write_file("lossy.trf", text->str);

    g_autoptr(Report) report = report_of("lossy.trf");
    assert_pairs(report, "0>1 1 10, 7>1 1 40");
    assert_contains(report_warning(report, "unmatched-sends"), "2 messages");
    assert_contains(report_warning(report, "unmatched-receives"), "1 message");

    g_autofree char *list =
        shell_output("cprof --view spacetime lossy.trf | grep -c '<unmatched>'");
    g_assert_cmpstr(list, ==, "3\n");
}

static void assert_causal(const Trace *trace)
{
    for (MessageId id = 0; id < trace->send_count; id++) {
        Message message = message_of(trace, id);
        g_assert_cmpfloat(message.sent, <=, message.received);
    }
    for (LaneId id = 0; id < trace->lanes->len; id++) {
        const Lane *lane = trace_lane(trace, id);
        for (guint i = 1; i < lane->calls->len; i++)
            g_assert_cmpfloat(lane_call(lane, i - 1)->leave, <=, lane_call(lane, i)->enter);
    }
    for (guint i = 0; i < trace->collectives->len; i++) {
        const Collective *barrier = trace_collective(trace, i);
        g_assert_cmpuint(barrier->member_count, ==, trace->lanes->len);
        for (guint a = 0; a < barrier->member_count * barrier->member_count; a++)
            g_assert_cmpfloat(
                collective_entry(trace, trace_member(trace, barrier, a / barrier->member_count))
                    ->enter,
                <=,
                collective_exit(trace, trace_member(trace, barrier, a % barrier->member_count))
                    ->leave);
    }
}

static void test_a_clock_that_is_five_seconds_off_is_corrected(void)
{
    write_random_trace("right.trf", 3, 5, right_offsets, right_rates);
    g_autoptr(Loaded) right = loaded_new("right.trf");
    g_assert_cmpuint(right->profile->warnings->len, ==, 0);

    for (int turn = 0; turn < 10; turn++) {
        double offsets[] = {10, 10, 10, 10, 10};
        LaneId wrong = turn / 2;
        double error = turn % 2 == 0 ? 5 : -5;
        offsets[wrong] += error;
        write_random_trace("off.trf", 3, 5, offsets, right_rates);

        g_autoptr(Loaded) run = loaded_new("off.trf");
        assert_causal(run->trace);
        for (LaneId id = 0; id < 5; id++)
            assert_near(trace_lane(run->trace, id)->clock_shift, id == wrong ? -error : 0, 2e-5);
        assert_near(run->tally->seconds.of[STATE_IDLE], right->tally->seconds.of[STATE_IDLE], 1e-3);

        g_autofree char *said =
            g_strdup_printf("rank %u was 5.00 s %s", wrong, error > 0 ? "ahead" : "behind");
        g_assert_cmpuint(run->profile->warnings->len, ==, 1);
        assert_contains(profile_warning(run->profile, 0)->text, said);
    }
}

/* Each clock is bounded directly from one side only, and from the other through the whole ring. */
static void test_clocks_in_a_one_way_ring(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int hop = 0; hop < 12; hop++) {
        int from = hop % 4;
        int to = (hop + 1) % 4;
        double sent = 0.01 * hop + (from == 1 ? 5 : 0);
        double received = 0.01 * hop + 0.001 + (to == 1 ? 5 : 0);
        picl_send(text, from, sent, sent, to, 1);
        picl_receive(text, to, received, received, from, 1);
    }
    write_file("ring.trf", text->str);

    g_autoptr(Loaded) run = loaded_new("ring.trf");
    assert_causal(run->trace);
    for (LaneId id = 0; id < 4; id++)
        assert_near(trace_lane(run->trace, id)->clock_shift, id == 1 ? -5 : 0, 0.004);
}

static void test_clocks_that_drift_leave_no_message_early(void)
{
    for (guint32 seed = 1; seed <= 10; seed++) {
        write_random_trace("drift.trf", seed, 5, (double[]){1, 1.3, 1, 0.2, 1},
                           (double[]){1, 1.002, 0.999, 1, 1.0005});
        g_autoptr(Loaded) run = loaded_new("drift.trf");
        assert_causal(run->trace);
        for (LaneId id = 0; id < 5; id++)
            g_assert_cmpfloat(trace_lane(run->trace, id)->drift_shift, <, 1e-3);
    }

    g_autoptr(Report) report = report_of("drift.trf");
    assert_contains(report_warning(report, "clock-drift"), "different rates");
}

static void check_indexes_at(const Loaded *run, const Steps *traffic, const Flights *flights,
                             double time)
{
    guint in_flight = 0;
    guint peak_since = 0;
    for (MessageId id = 0; id < run->trace->send_count; id++) {
        Message message = message_of(run->trace, id);
        in_flight += message.sent < time && message.received > time;
        if (message.sent > time)
            peak_since = MAX(peak_since, (guint)steps_level_at(traffic, message.sent));
    }

    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(MessageId));
    flights_at(flights, time, G_MAXINT, found);
    g_assert_cmpuint(found->len, ==, in_flight);
    g_assert_cmpuint(steps_level_at(traffic, time), ==, in_flight);
    g_assert_cmpuint(steps_peak_between(traffic, time, INFINITY), ==, MAX(peak_since, in_flight));

    const Lane *lane = trace_lane(run->trace, 0);
    double idle = 0;
    for (guint i = 0; i < lane->calls->len; i++)
        idle += fmax(fmin(lane_call(lane, i)->ready, time) - lane_call(lane, i)->enter, 0);
    assert_near(lane_seconds_until(lane, time).of[STATE_IDLE], idle, EXACT);
}

static void test_indexes_agree_with_plain_counting(void)
{
    write_random_trace("random.trf", 4, 5, right_offsets, right_rates);
    g_autoptr(Loaded) run = loaded_new("random.trf");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) traffic = pending_in_all(run->tally, MEASURE_MESSAGES);
    Flights *flights = flights_new(run->tally);

    for (int i = 0; i < 200; i++)
        check_indexes_at(run, traffic->pdata[0], flights,
                         g_rand_double_range(random, 0, run->tally->to));
    flights_free(flights);

    g_autoptr(GArray) seconds = concurrency_measure(run->tally);
    for (State state = 0; state < STATE_COUNT; state++) {
        double sum = 0;
        for (guint count = 0; count < seconds->len; count++)
            sum += count * g_array_index(seconds, StateSeconds, count).of[state];
        assert_near(sum, run->tally->seconds.of[state], EXACT);
    }
}

static void test_two_traces_stay_two_jobs(void)
{
    write_chain();
    g_autoptr(Report) report = report_of("chain.trf " SEEDS "picl-new.trf");
    assert_all_matched(report);
    g_assert_cmpuint(report_count(report, "lanes"), ==, 5);
    assert_near(report_trace_number(report, "idle_seconds"), 11.5 + 0.12, EXACT);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/trace/states", test_states_and_efficiency);
    test_add("/trace/who-waited", test_a_message_names_the_end_that_waited);
    test_add("/trace/filters", test_filters);
    test_add("/trace/over-time", test_concurrency_queues_and_critical_path);
    test_add("/trace/unmatched", test_unmatched_messages_are_counted_and_listed);
    test_add("/trace/clock-offset", test_a_clock_that_is_five_seconds_off_is_corrected);
    test_add("/trace/clock-ring", test_clocks_in_a_one_way_ring);
    test_add("/trace/clock-drift", test_clocks_that_drift_leave_no_message_early);
    test_add("/trace/indexes", test_indexes_agree_with_plain_counting);
    test_add("/trace/jobs", test_two_traces_stay_two_jobs);
    return g_test_run();
}
