/* A series gives back what it was given, however narrow its columns were when that came. */

#include "model/series.h"
#include "support/harness.h"

enum {
    SAMPLE_COUNT = 300,
    ROUNDS = 200,
};

/* Of at most that many bits; and the later the sample, the more it may have. */
static guint64 draw(GRand *random, guint index, guint most_bits)
{
    guint bits = g_rand_int_range(random, 0, (gint32)(most_bits * (index + 1) / SAMPLE_COUNT + 1));
    guint64 any = (guint64)g_rand_int(random) << 32 | g_rand_int(random);
    return bits > 0 ? any >> (64 - bits) : 0;
}

static Sample draw_sample(GRand *random, guint index, guint64 period)
{
    Sample sample = {index, draw(random, index, 31), (gint64)draw(random, index, SAMPLE_HITS_BITS)};
    sample.label = draw(random, index, 32);
    sample.value = sample.hits * (gint64)period;
    if (period == NO_PERIOD) {
        sample.hits = (gint64)draw(random, index, 63) * (g_rand_boolean(random) ? 1 : -1);
        sample.value = (gint64)draw(random, index, 63) * (g_rand_boolean(random) ? 1 : -1);
    }
    return sample;
}

static void assert_holds(const Series *series, const Sample *samples, guint count)
{
    g_assert_cmpuint(series_length(series), ==, count);
    for (guint i = 0; i < count; i++) {
        Sample sample = series_sample(series, i);
        g_assert_cmpfloat(sample.time, ==, samples[i].time);
        g_assert_cmpuint(sample.stack, ==, samples[i].stack);
        g_assert_cmpint(sample.hits, ==, samples[i].hits);
        g_assert_cmpint(sample.value, ==, samples[i].value);
        g_assert_cmpuint(sample.label, ==, samples[i].label);
    }
}

static void test_samples_survive(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (guint round = 0; round < ROUNDS; round++) {
        guint64 period = round % 2 == 0 ? NO_PERIOD : 7;
        guint count = g_rand_int_range(random, 2, SAMPLE_COUNT);
        g_autoptr(Series) series = series_new(&cpu_time_metric, period);
        g_autoptr(Series) sharing = series_new_sharing(&traced_calls_metric, series);
        g_autofree Sample *samples = g_new0(Sample, count);

        for (guint i = 0; i < count; i++) {
            samples[i] = draw_sample(random, i, period);
            series_add(series, samples[i]);
            if (i % 50 == round % 50)
                series_trim(series);
        }
        assert_holds(series, samples, count);

        samples[1] = draw_sample(random, SAMPLE_COUNT - 1, period);
        samples[1].time = 1;
        series_replace(series, 1, samples[1]);
        assert_holds(sharing, samples, count);

        series_drop_before(series, 1);
        assert_holds(series, samples + 1, count - 1);
    }
}

static void test_stretches(void)
{
    static const SampleEntry small[] = {{1, 2}, {2, 3}, {3, 1023}, {4, 1}};
    static const SampleEntry large[] = {{5, 1}, {6, 1024}, {1 << NARROW_STACK_BITS, 1}};
    g_autoptr(Series) series = series_new_summed(&cpu_time_metric, 1);
    series_add_stretch(series, 1, 4, small, G_N_ELEMENTS(small));
    series_add_stretch(series, 6, 3, large, G_N_ELEMENTS(large));

    g_assert_cmpuint(series_sum_hits(series, 0, 7), ==, 2055);
    g_assert_cmpuint(series_entry(series, 2).stack, ==, 3);
    g_assert_cmpuint(series_entry(series, 6).stack, ==, large[2].stack);
    for (guint i = 0; i < series_length(series); i++) {
        g_assert_cmpuint(series_count_until(series, series_time(series, i) - 0.01), ==, i);
        g_assert_cmpuint(series_count_until(series, series_time(series, i) + 0.01), ==, i + 1);
    }
    g_assert_cmpuint(series_count_until(series, 0), ==, 0);
    g_assert_cmpuint(series_count_until(series, 5.5), ==, 4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/series/samples", test_samples_survive);
    g_test_add_func("/series/stretches", test_stretches);
    return g_test_run();
}
