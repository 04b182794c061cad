/* Text past a stated limit is refused quickly, in little memory, and by a message that names it. */

#include "support/harness.h"

#define SEEDS "\"$VPROF_SOURCE\"/tests/fuzz/seeds/"

/* The sanitizers need terabytes of address space. */
#ifdef __SANITIZE_ADDRESS__
#define CAPPED_AT(kilobytes) "ulimit -t 100; cprof"
#else
#define CAPPED_AT(kilobytes) "ulimit -t 20 -v " #kilobytes "; cprof"
#endif

static void test_long_lines(void)
{
    static const WrongCall calls[] = {
        {"procmon", 0, "over 1 MiB long"},
        {"folded", 0, "at most 1 MiB"},
        {"perf", 0, "at most 1 MiB"},
        {"picl", 0, "longer than 1 MiB"},
    };
    shell_ok("(head -c 20M /dev/zero | tr '\\0' 1; echo) > line &&"
             " cat \"$VPROF_SOURCE\"/tests/data/version-1/procmon_*.txt line > procmon &&"
             " cat " SEEDS "folded.txt line > folded && cat " SEEDS "perf-script.txt line > perf &&"
             " cat " SEEDS "picl-new.trf line > picl");
    assert_wrong_calls(CAPPED_AT(400000), calls, G_N_ELEMENTS(calls));
}

static void test_counts_and_weights(void)
{
    static const WrongCall calls[] = {
        {"fields", 1, "up to 256 fields"},    {"dimensions", 1, "up to 8 dimensions"},
        {"array", 1, "is given as"},          {"values", 0, "fewer values than it says"},
        {"weight", 0, "too large to add up"}, {"periods", 0, "too large to add up"},
    };
    shell_ok("record() { printf 'SDDFA\\n#1:\\n\"a\" {\\n%%s\\n};;\\n%%s\\n' \"$@\"; };"
             " record \"$(printf 'int \"f%%d\";\\n' {1..100000})\" > fields &&"
             " record \"int \\\"f\\\"$(printf '[]%%.0s' {1..100000});\" > dimensions &&"
             " record 'int \"f\"[][];' '\"a\" { [2000000000][2000000000] { 1 } };;' > array");
    write_file("values", "-3 -901 0.0 0 0 0\n-3 -21 0.1 0 0 2000000000 2 1 1 1\n");
    write_file("weight", "a;b 1\na;b 1e300\n");
    write_file("periods", "a 1 1.0: 4611686018427387000 cycles: 1 f (/a)\n"
                          "a 1 2.0: 4611686018427387000 cycles: 1 f (/a)\n");
    assert_wrong_calls(CAPPED_AT(400000), calls, G_N_ELEMENTS(calls));
}

/* What comes before the limit is loaded, and takes its 2 KB a process. */
static void test_processes_and_threads(void)
{
    static const WrongCall calls[] = {
        {"ranks", 0, "up to 262,144 processes and threads"},
        {"processes", 0, "up to 262,144 processes and threads"},
        {"threads", 0, "up to 262,144 processes and threads"},
    };
    shell_ok("seq -f '-3 -901 0.0 %%.0f 0 0' 1000000 > ranks &&"
             " seq -f 'a %%.0f 1.0: cycles: 1 f (/a)' 1000000 > processes &&"
             " seq -f 'a 1/%%.0f 1.0: cycles: 1 f (/a)' 1000000 > threads");
    assert_wrong_calls(CAPPED_AT(1000000), calls, G_N_ELEMENTS(calls));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/text-limits/lines", test_long_lines);
    test_add("/text-limits/counts", test_counts_and_weights);
    test_add("/text-limits/processes", test_processes_and_threads);
    return g_test_run();
}
