/* The memory of several processes together, and their names. */

#include "features/registry.h"
#include "format/proc_row.h"
#include "load/load.h"
#include "query/job_account.h"
#include "support/harness.h"
#include "support/made_up.h"

static Profile *load_run(void)
{
    g_autoptr(GError) error = NULL;
    Profile *profile = load_profile((const char *[]){"run", NULL}, NULL, &error);
    g_assert_no_error(error);
    return profile;
}

static void assert_job_peak(const char *command, double summed_mebibytes, double mebibytes)
{
    shell_ok("vmon -o run %s", command);
    g_autoptr(Profile) profile = load_run();
    g_autoptr(Query) query = query_new_of_whole(profile);

    g_assert_true(query_job(query)->counts_shared_pages_once);
    assert_near(query_job(query)->summed_peak_bytes / MIB, summed_mebibytes,
                0.1 * summed_mebibytes);
    assert_near(query_job(query)->peak_bytes / MIB, mebibytes, 0.2 * mebibytes);
}

static void test_shared_pages_count_once(void)
{
    assert_job_peak("holder sharing", 330, 85);
}

static void test_own_pages_add_up(void)
{
    assert_job_peak("sh -c 'holder sharing & holder sharing; wait'", 660, 170);
}

static double ten_mebibytes(double time)
{
    return 10 * MIB;
}

static void test_huge_pages_are_resident(void)
{
    ProcmonRow row = {0};
    proc_row_read_status(&row, "VmSize:\t 9000 kB\nVmRSS:\t 100 kB\nHugetlbPages:\t 4096 kB\n");
    g_assert_cmpuint(row.values[PROCMON_HUGE], ==, 4096);

    g_autoptr(Profile) profile = made_up_profile();
    Process *process = made_up_process(profile, 1);
    made_up_memory(process, 1, ten_mebibytes);
    g_array_index(process->readings, Reading, 5).values[GAUGE_HUGE] = 1000 * MIB;
    profile_finish(profile);
    features_interpret(profile);

    g_assert_cmpfloat(process->peak_resident_bytes, ==, 1010 * MIB);
    g_assert_cmpfloat(process_reading(process, 5)->values[GAUGE_RESIDENT], ==, 1010 * MIB);
}

static void test_namesakes_are_told_apart(void)
{
    static const char *const labels[] = {"sh (pid ", "holder result --size 1 (pid ",
                                         "holder wrapped --size 2 (pid ", "sleep (pid ",
                                         "sleep (pid "};

    shell_ok("vmon -o run sh -c 'holder result --size 1 same; holder wrapped --size 2 same;"
             " sleep 0; sleep 0; true'");
    g_autoptr(Profile) profile = load_run();
    g_assert_cmpuint(profile->processes->len, ==, G_N_ELEMENTS(labels));
    for (guint i = 0; i < G_N_ELEMENTS(labels); i++)
        assert_contains(profile_process(profile, i)->label, labels[i]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/memory/shared-pages", test_shared_pages_count_once);
    test_add("/memory/own-pages", test_own_pages_add_up);
    test_add("/memory/huge-pages", test_huge_pages_are_resident);
    test_add("/memory/namesakes", test_namesakes_are_told_apart);
    return g_test_run();
}
