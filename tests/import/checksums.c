/* No changed byte of a binary file of ours goes unnoticed, and zeros at its end take no memory. */

#include "format/checksum.h"
#include "format/header.h"
#include "import/format_table.h"
#include "support/json_report.h"

#define DATA "\"$VPROF_SOURCE\"/tests/data/"

/* The values are those of zlib's adler32(). */
static void test_checksum_is_adler_32(void)
{
    static guint8 ones[100000];
    memset(ones, 0xff, sizeof ones);

    g_assert_cmphex(checksum_add(CHECKSUM_OF_NOTHING, "Wikipedia", 9), ==, 0x11e60398);
    g_assert_cmphex(checksum_add(checksum_add(CHECKSUM_OF_NOTHING, ones, 7), ones, sizeof ones - 7),
                    ==, 0x149a302c);
}

static gboolean is_read_in_silence(const char *bytes, gsize size)
{
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(Names) names = names_new();
    const Format *format = format_recognise(&(Input){"file", bytes, MIN(size, FORMAT_HEAD_SIZE)});
    if (format == NULL || !format->read(&(Input){"file", bytes, size, names}, profile, NULL))
        return FALSE;

    for (guint i = 0; i < profile->warnings->len; i++) {
        const char *kind = profile_warning(profile, i)->kind;
        if (strcmp(kind, "damaged") == 0 || strcmp(kind, "cut-off") == 0)
            return FALSE;
    }
    return TRUE;
}

/* Every byte of the header and the first checksum, and then bytes at random distances. */
static void assert_changes_are_noticed(const char *path)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree char *bytes = NULL;
    gsize size = 0;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    g_assert_true(is_read_in_silence(bytes, size));

    for (gsize offset = 0; offset < size;) {
        const int masks[] = {0x01, 0x03, 0x80, bytes[offset], g_rand_int_range(random, 1, 256)};
        for (gsize i = 0; i < G_N_ELEMENTS(masks); i++) {
            bytes[offset] = (char)(bytes[offset] ^ masks[i]);
            if (masks[i] != 0 && is_read_in_silence(bytes, size))
                g_error("%s: byte %zu was changed by %#x unnoticed", path, offset, masks[i]);
            bytes[offset] = (char)(bytes[offset] ^ masks[i]);
        }
        gboolean is_near_start = offset < CAPTURE_HEADER_SIZE + CHECKSUM_RECORD_MAX_SIZE;
        offset += is_near_start ? 1 : g_rand_int_range(random, 1, 2 + (gint32)size / 1000);
    }
}

static void test_changed_bytes_are_noticed(void)
{
    static const char *const paths[] = {"run/vmon.out", "run/flow.data", "run/vmon.names",
                                        "job.vmon"};
    write_file("calls.c", "void leaf(void) { for (volatile int i = 0; i < 100000; i++); }\n"
                          "int main(void) { for (int i = 0; i < 300; i++) leaf(); }\n");
    shell_ok("gcc -g -finstrument-functions -o calls calls.c &&"
             " vmon -o run sh -c 'exec ./calls' && cprof-merge -o job.vmon run");

    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++)
        assert_changes_are_noticed(paths[i]);
}

static void test_damage_is_not_merged_away(void)
{
    shell_ok("vmon -o run shares 0.1 && printf 'xx' | dd of=run/vmon.out bs=1 conv=notrunc"
             " seek=$(($(stat -c %%s run/vmon.out) - 2)) && cprof-merge -o job.vmon run");
    g_autoptr(Report) report = report_of("job.vmon");
    g_assert_nonnull(report_find(report, "warnings", "kind", "damaged"));
}

/* As after an exec of a program that was linked with that release's libvmon.a. */
static void test_records_of_an_earlier_collector_may_follow(void)
{
    shell_ok("vmon --no-names -o run true && tail -c +%d " DATA
             "version-1/vmon.out >> run/vmon.out",
             CAPTURE_HEADER_SIZE + 1);
    g_autoptr(Report) report = report_of("run");
    g_assert_cmpfloat(row_number(report_row(report, "events", 0), "samples"), >=, 50);
    g_assert_null(report_find(report, "warnings", "kind", "damaged"));
}

/* The sanitizers need terabytes of address space. */
#ifdef __SANITIZE_ADDRESS__
#define CAPPED ""
#else
#define CAPPED "ulimit -d 500000; "
#endif

static void test_zeros_at_the_end(void)
{
    shell_ok("vmon -o run shares 0.1 && cprof-merge -o job.vmon run &&"
             " cprof --format folded run > expected && truncate -s 4G run/vmon.* job.vmon &&"
             " (" CAPPED "cprof-merge -o again.vmon run)");

    static const char *const inputs[] = {"run", "job.vmon", "again.vmon"};
    for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++) {
        g_autoptr(Outcome) outcome =
            shell(CAPPED "cprof --format folded %s | cmp - expected", inputs[i]);
        assert_contains(outcome->errors, "the file is damaged at byte");
        g_assert_null(strstr(outcome->errors, "the run is large"));
        g_assert_cmpint(outcome->status, ==, 0);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/checksums/adler-32", test_checksum_is_adler_32);
    test_add("/checksums/changed-bytes", test_changed_bytes_are_noticed);
    test_add("/checksums/merged-damage", test_damage_is_not_merged_away);
    test_add("/checksums/earlier-collector", test_records_of_an_earlier_collector_may_follow);
    test_add("/checksums/zeros", test_zeros_at_the_end);
    return g_test_run();
}
