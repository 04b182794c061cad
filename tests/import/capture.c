/* Seeded properties of the capture format: what is written is read, a cut gives a prefix, and no
 * damage does harm. */

#include "binary/symbolise.h"
#include "format/writer.h"
#include "import/vprof/capture_reader.h"
#include "query/flat.h"
#include "query/query.h"
#include "support/harness.h"

enum {
    TID = 77,
    MODULE = CAPTURE_FIRST_MODULE,
    PERIOD = 4000000,
};

typedef struct {
    GByteArray *bytes;
    GArray *samples;   /* CaptureSamples, in order. */
    GArray *addresses; /* Of each sample's innermost frame. */
} Written;

static void written_clear(Written *written)
{
    g_byte_array_unref(written->bytes);
    g_array_unref(written->samples);
    g_array_unref(written->addresses);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Written, written_clear)

static void append(void *bytes, const void *data, size_t size)
{
    g_byte_array_append(bytes, data, size);
}

static void write_random_sample(Written *written, CaptureWriter *writer, GRand *random,
                                guint64 time)
{
    CaptureFrame frame = {g_rand_int_range(random, 0, (gint32)writer->next_frame), MODULE,
                          (guint64)g_rand_int(random) << g_rand_int_range(random, 0, 16)};
    CaptureSample sample = {.tid = TID,
                            .time = time,
                            .frame = capture_write_frame(writer, &frame),
                            .weight = g_rand_int_range(random, 1, 300),
                            .mode = g_rand_int_range(random, 0, 3)};

    capture_write_sample(writer, &sample);
    g_array_append_val(written->samples, sample);
    g_array_append_val(written->addresses, frame.address);
}

static Written write_random_capture(guint32 seed, guint sample_count)
{
    Written written = {g_byte_array_new(), g_array_new(FALSE, FALSE, sizeof(CaptureSample)),
                       g_array_new(FALSE, FALSE, sizeof(guint64))};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autofree CaptureWriter *writer = g_new0(CaptureWriter, 1);
    guint64 time = 0;

    capture_writer_init(writer, append, written.bytes);
    capture_write_header(writer, &(CaptureHeader){.pid = TID, .host = "node"});
    capture_write_image(writer, &(CaptureImage){0, 5, "/bin/solver", "solver\0-n\0", 10});
    capture_write_metric(writer, &(CaptureMetric){0, "PROF", "ns", PERIOD});
    capture_write_module(writer, &(CaptureModule){.id = MODULE, .path = "/bin/solver"});

    for (guint i = 0; i < sample_count; i++) {
        time += g_rand_int_range(random, 0, 100000);
        write_random_sample(&written, writer, random, time);
        if (g_rand_int_range(random, 0, (gint32)sample_count / 4) == 0)
            capture_writer_restart_frames(writer);
    }
    capture_write_usage(writer, &(CaptureUsage){time, 1500000, 250000, 4096});
    capture_write_end(writer, time, 3);
    return written;
}

/* From a copy of the exact size, so that the sanitizer sees any read past the end. */
static Profile *read_bytes(const guint8 *bytes, gsize size, GError **error)
{
    g_autoptr(Profile) profile = profile_new();
    g_autofree char *copy = g_memdup2(bytes, size);
    gboolean is_read = capture_format.read(&(Input){"file", copy, size}, profile, error);
    return is_read ? g_steal_pointer(&profile) : NULL;
}

/* Returns the number of samples, having checked that they are the first of those written. */
static guint check_prefix(const Profile *profile, const Written *written)
{
    const Metric *metric = profile_find_metric(profile, MEANING_CPU);
    const Series *series =
        thread_series(process_thread(profile_process(profile, 0), TID), metric, PERIOD);

    g_assert_cmpuint(series_length(series), <=, written->samples->len);
    for (guint i = 0; i < series_length(series); i++) {
        Sample sample = series_sample(series, i);
        const CaptureSample *expected = &g_array_index(written->samples, CaptureSample, i);
        const Frame *frame =
            code_frame(profile->code, code_stack(profile->code, sample.stack)->frame);

        assert_near(sample.time, (double)expected->time / 1e6, 1e-9);
        g_assert_cmpuint(sample.hits, ==, expected->weight);
        g_assert_cmpuint(sample.label, ==, expected->mode);
        g_assert_cmpuint(frame->address, ==, g_array_index(written->addresses, guint64, i));
    }
    return series_length(series);
}

static void test_what_is_written_is_read(void)
{
    for (guint32 seed = 0; seed < 10; seed++) {
        g_auto(Written) written = write_random_capture(seed, 5000);
        g_autoptr(Profile) profile = read_bytes(written.bytes->data, written.bytes->len, NULL);
        const Process *process = profile_process(profile, 0);

        g_assert_cmpuint(check_prefix(profile, &written), ==, 5000);
        g_assert_cmpstr(process->key.host, ==, "node");
        g_assert_cmpstr(process->command, ==, "solver -n");
        g_assert_cmpint(process->rank, ==, 5);
        g_assert_cmpint(process->exit_status, ==, 3);
        g_assert_cmpfloat(process_cpu_seconds(process), ==, 1.75);
        g_assert_true(process->is_complete);
        g_assert_cmpuint(profile->warnings->len, ==, 0);
    }
}

static void test_any_cut_gives_a_prefix_and_says_so(void)
{
    g_auto(Written) written = write_random_capture(1, 60);
    guint most_samples = 0;

    for (guint size = 1; size < written.bytes->len; size++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Profile) profile = read_bytes(written.bytes->data, size, &error);
        if (profile == NULL) {
            assert_contains(error->message, "cut off");
            continue;
        }

        /* A file that ends between two blocks looks like that of a process that was killed. */
        if (profile_process(profile, 0)->file_without_end == NULL)
            assert_contains(profile_warning(profile, 0)->text, "cut off");

        g_assert_false(profile_process(profile, 0)->is_complete);
        g_assert_cmpuint(check_prefix(profile, &written), >=, most_samples);
        most_samples = check_prefix(profile, &written);
    }
    g_assert_cmpuint(most_samples, ==, 60);
}

static void assert_self_sums_to_total(Profile *profile)
{
    for (FrameId id = 0; id < profile->code->frames->len; id++) {
        g_autoptr(GArray) one = g_array_new(FALSE, FALSE, sizeof id);
        g_array_append_val(one, id);
        symbolise_module(profile->code, code_frame(profile->code, id)->module, NULL, one);
    }
    profile_finish(profile);

    g_autoptr(Filter) filter = filter_new();
    g_autoptr(Query) query = query_new(profile, filter, NULL);
    guint64 sum = 0;
    for (FunctionId id = 0; id < profile->code->functions->len; id++)
        sum += query_flat(query)->by_function[id].self.hits;
    g_assert_cmpuint(sum, ==, query_total(query).hits);
}

static void test_damage_does_no_harm(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);

    for (guint32 round = 0; round < 1500; round++) {
        g_auto(Written) written = write_random_capture(round, 20);
        for (int i = 0; i < 3; i++)
            written.bytes->data[g_rand_int_range(random, 8, (gint32)written.bytes->len)] =
                g_rand_int(random);

        g_autoptr(GError) error = NULL;
        g_autoptr(Profile) profile = read_bytes(written.bytes->data, written.bytes->len, &error);
        if (profile != NULL)
            assert_self_sums_to_total(profile);
        else
            assert_contains(error->message, "file: ");
    }
}

static void test_unknown_records_are_skipped(void)
{
    static const guint8 unknown[] = {99, 3, 1, 2, 3};
    g_auto(Written) written = write_random_capture(3, 20);
    checked_blocks_add(written.bytes, unknown, sizeof unknown);

    g_autoptr(Profile) profile = read_bytes(written.bytes->data, written.bytes->len, NULL);
    g_assert_cmpuint(check_prefix(profile, &written), ==, 20);
    g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void test_newer_major_version_is_refused(void)
{
    g_auto(Written) written = write_random_capture(4, 20);
    g_autoptr(GError) error = NULL;
    written.bytes->data[CAPTURE_MAGIC_SIZE] = 9;

    g_assert_null(read_bytes(written.bytes->data, written.bytes->len, &error));
    assert_contains(error->message, "format version 9");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/capture/round-trip", test_what_is_written_is_read);
    g_test_add_func("/capture/any-cut", test_any_cut_gives_a_prefix_and_says_so);
    g_test_add_func("/capture/damage", test_damage_does_no_harm);
    g_test_add_func("/capture/unknown-records", test_unknown_records_are_skipped);
    g_test_add_func("/capture/newer-version", test_newer_major_version_is_refused);
    return g_test_run();
}
