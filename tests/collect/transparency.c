/* Programs that others wrote give the same output and status with every collector on. */

#include "support/compile.h"
#include "support/json_report.h"
#include "support/machine.h"
#include "support/mpi.h"

/* Each run has a folder of its own to work in, which `setting_up` fills. */
static void assert_same(const char *setting_up, const char *command, int status)
{
    shell_ok("mkdir without with; (cd without; %s); (cd with; %s)", setting_up, setting_up);
    g_autoptr(Outcome) without = shell("cd without; %s", command);
    g_autoptr(Outcome) with =
        shell("cd with; vmon -o ../run %s %s 2> >(grep -v ^vmon: | grep -v ^cprof: >&2)",
              machine_all_collectors(), command);

    g_assert_cmpint(without->status, ==, status);
    g_assert_cmpint(with->status, ==, status);
    g_assert_cmpstr(without->output, !=, "");
    g_assert_cmpstr(with->output, ==, without->output);
    g_assert_cmpstr(with->errors, ==, without->errors);
}

static void test_bash(void)
{
    write_file("script.sh",
               "trap 'echo trapped' USR1; kill -USR1 $$\n"
               "seq 20000 | sort -r | sed -n 1,3p; (exit 4); echo $?\n"
               "exec 3> >(cat > copy); echo through >&3; exec 3>&-; wait $!; cat copy\n"
               "sleep 0.1 & wait $!; ls no-such-file\n"
               "for i in 1 2 3; do echo $(echo $i | tr 123 abc); done; exit 7\n");
    assert_same("true", "bash ../script.sh", 7);
}

static void test_make_with_gcc(void)
{
    write_file("Makefile", "all: shares.o growth.o\n\tgcc shares.o -o shares\n\tcksum *.o shares\n"
                           "%.o: %.c\n\t@gcc -O2 -c $<\n");
    assert_same("cp " PROGRAMS "{shares.c,growth.c,work.h} .", "make -j2 -f ../Makefile", 0);
}

static void test_python_with_threads_and_subprocesses(void)
{
    write_file("script.py",
               "import concurrent.futures as futures, subprocess, sys, zlib\n"
               "def work(n): return zlib.crc32(zlib.compress(bytes(range(n)) * 20000))\n"
               "for pool in futures.ThreadPoolExecutor, futures.ProcessPoolExecutor:\n"
               "    with pool(3) as workers: print(list(workers.map(work, range(200, 208))))\n"
               "print(subprocess.check_output(['tr', 'a', 'b'], input=b'banana'))\n"
               "sys.exit(3)\n");
    assert_same("true", "python3 ../script.py", 3);
}

static void test_git(void)
{
    write_file("script.sh",
               "export GIT_{AUTHOR,COMMITTER}_{NAME=Test,EMAIL=test@example.org}\n"
               "export GIT_{AUTHOR,COMMITTER}_DATE=2001-01-01T00:00:00Z HOME=$PWD\n"
               "git init -qb main . && git add . && git commit -qm First && git gc -q\n"
               "git log --stat && git grep -c include && git fsck\n");
    assert_same("cp " PROGRAMS "*.c .", "bash -e ../script.sh", 0);
}

static void test_xz_in_two_threads(void)
{
    assert_same("seq 600000 > numbers", "sh -c 'xz -1 -T2 --block-size=500k < numbers | cksum'", 0);
}

/* hpcc's own checks are what its output has that repeats. */
static void test_hpcc_on_four_ranks(void)
{
    shell_ok("sed 's/^1000 /300  /' /usr/share/doc/hpcc/examples/_hpccinf.txt > hpccinf.txt");
    shell_ok(MPIRUN " --mca mpi_yield_when_idle 1 vmon -o run %s hpcc", machine_all_collectors());
    shell_ok("grep -q ^Success=1 hpccoutf.txt && ! grep -q FAILED hpccoutf.txt");

    g_autoptr(Report) report = report_of("run");
    g_assert_cmpuint(report_count(report, "processes"), ==, 4);
    g_assert_cmpfloat(row_number(report_row(report, "processes", 3), "rank"), ==, 3);
}

static void test_stress(void)
{
    g_autofree char *result = shell_output("\"$VPROF_SOURCE\"/tests/collect/stress 25");
    g_assert_cmpstr(result, ==, "25 of 25 runs passed\n");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/transparency/bash", test_bash);
    test_add("/transparency/make", test_make_with_gcc);
    test_add("/transparency/python", test_python_with_threads_and_subprocesses);
    test_add("/transparency/git", test_git);
    test_add("/transparency/xz", test_xz_in_two_threads);
    test_add("/transparency/hpcc", test_hpcc_on_four_ranks);
    test_add("/transparency/stress", test_stress);
    return g_test_run();
}
