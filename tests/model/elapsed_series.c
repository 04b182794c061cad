/* How the kernel's totals are divided among sightings and samples, on made-up threads. */

#include "model/waits/elapsed_series.h"
#include "model/waits/wait.h"
#include "support/harness.h"
#include "support/made_up.h"

#define LOOK 0.01

typedef struct {
    Profile *profile;
    Process *process;
    GArray *times;
    GArray *sightings;
} Recording;

static Recording recording_new(void)
{
    Profile *profile = made_up_profile();
    Process *process = made_up_process(profile, 1);
    process->waits = g_array_new(FALSE, FALSE, sizeof(Wait));
    g_array_append_vals(process->waits, &(Wait){WAIT_SLEEP, NULL, NO_ID}, 1);
    return (Recording){profile, process, g_array_new(FALSE, FALSE, sizeof(ThreadTimes)),
                       g_array_new(FALSE, FALSE, sizeof(Sighting))};
}

static void recording_clear(Recording *recording)
{
    g_array_unref(recording->times);
    g_array_unref(recording->sightings);
    profile_free(recording->profile);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recording, recording_clear)

static void add_times(const Recording *recording, ThreadTimes times)
{
    times.look_period = LOOK;
    g_array_append_val(recording->times, times);
}

static void add_sighting(const Recording *recording, const char *stack, double time, double length)
{
    Sighting sighting = {time, length, LOOK, made_up_stack(recording->profile, stack),
                         LABEL_FIRST_WAIT};
    g_array_append_val(recording->sightings, sighting);
}

static void finish(const Recording *recording)
{
    Process *process = recording->process;
    Thread *thread =
        process->threads->len > 0 ? process->threads->pdata[0] : process_thread(process, 1);
    elapsed_series_add(recording->profile, process, thread, recording->times, recording->sightings,
                       0);
}

/* At a stack, or with NULL at the one for what was not seen. */
static double seconds_at(const Recording *recording, MetricMeaning meaning, const char *stack)
{
    Code *code = recording->profile->code;
    StackId wanted = stack != NULL
                         ? made_up_stack(recording->profile, stack)
                         : code_add_stack(code, NO_ID, code_add_marker(code, MARKER_UNSEEN));
    double nanoseconds = 0;

    for (SeriesWalk walk = {recording->process, profile_find_metric(recording->profile, meaning)};
         series_walk_next(&walk);) {
        for (guint i = 0; i < series_length(walk.series); i++) {
            Sample sample = series_sample(walk.series, i);
            nanoseconds += sample.stack == wanted ? (double)sample.value : 0;
        }
    }
    return nanoseconds / 1e9;
}

static void test_long_waits_are_timed_and_short_ones_share_the_rest(void)
{
    g_auto(Recording) recording = recording_new();
    add_sighting(&recording, "main;long", 0.9, 0.9);
    for (int i = 1; i <= 3; i++)
        add_sighting(&recording, "main;short", 0.9 + i * LOOK, 0);
    add_times(&recording, (ThreadTimes){1, .blocked = 0.96});
    finish(&recording);

    assert_near(seconds_at(&recording, MEANING_BLOCKED, "main;long"), 0.915, 1e-6);
    assert_near(seconds_at(&recording, MEANING_BLOCKED, "main;short"), 0.045, 1e-6);
    assert_near(seconds_at(&recording, MEANING_BLOCKED, NULL), 0, 1e-6);
}

static void test_what_sightings_cannot_explain_is_unseen(void)
{
    g_auto(Recording) recording = recording_new();
    add_sighting(&recording, "main;short", 0.5, 0);
    add_times(&recording, (ThreadTimes){1, .blocked = 1});
    finish(&recording);

    assert_near(seconds_at(&recording, MEANING_BLOCKED, "main;short"), 0.08, 1e-6);
    assert_near(seconds_at(&recording, MEANING_BLOCKED, NULL), 0.92, 1e-6);
}

static void test_a_wait_for_a_cpu_that_is_counted_late_is_not_blocked(void)
{
    g_auto(Recording) recording = recording_new();
    made_up_samples(recording.profile, recording.process, "main;work", 50, 0.5);
    made_up_samples(recording.profile, recording.process, "main;work", 50, 1.5);
    add_times(&recording, (ThreadTimes){1, .cpu = 0.5, .ready = 0.2, .blocked = 0.3});
    add_times(&recording, (ThreadTimes){2, .cpu = 0.5, .ready = 0.8, .blocked = -0.3});
    finish(&recording);

    assert_near(seconds_at(&recording, MEANING_WALL, "main;work"), 2, 1e-6);
    assert_near(seconds_at(&recording, MEANING_WALL, NULL), 0, 1e-6);
}

static void test_cpu_time_is_the_kernels(void)
{
    static const double cases[][3] = {{0.95, 0.95, 0}, {1.05, 1.05, 0}, {3, 1, 2}};

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Recording) recording = recording_new();
        made_up_samples(recording.profile, recording.process, "main;work", 100, 0.5);
        add_times(&recording, (ThreadTimes){3, .cpu = cases[i][0]});
        finish(&recording);

        assert_near(seconds_at(&recording, MEANING_WALL, "main;work"), cases[i][1], 1e-6);
        assert_near(seconds_at(&recording, MEANING_WALL, NULL), cases[i][2], 1e-6);
        assert_near(seconds_at(&recording, MEANING_CPU, "main;work"), 1, 1e-6);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/elapsed/division", test_long_waits_are_timed_and_short_ones_share_the_rest);
    test_add("/elapsed/unseen", test_what_sightings_cannot_explain_is_unseen);
    test_add("/elapsed/late-count", test_a_wait_for_a_cpu_that_is_counted_late_is_not_blocked);
    test_add("/elapsed/cpu-total", test_cpu_time_is_the_kernels);
    return g_test_run();
}
