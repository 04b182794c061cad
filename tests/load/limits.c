/* Input past a limit, or with a length that it cannot hold, is refused quickly and in little
 * memory. */

#include "support/harness.h"

#define CAPTURE_HEADER "head -c 128 \"$VPROF_SOURCE\"/tests/data/version-1/vmon.out"
#define LARGEST_NUMBER "\\377\\377\\377\\377\\377\\377\\377\\377\\177"

/* The sanitizers need terabytes of address space. */
#ifdef __SANITIZE_ADDRESS__
#define CAPPED "ulimit -t 20; cprof"
#else
#define CAPPED "ulimit -t 5 -v 400000; cprof"
#endif

static void test_lengths_that_the_file_cannot_hold(void)
{
    static const WrongCall calls[] = {
        {"record", 0, "cut off"}, {"original", 0, "cut off"},
        {"gprof", 0, "cut off"},  {"names record", 0, "names: the file is cut off"},
        {"merged", 1, "cut off"},
    };
    shell_ok("(" CAPTURE_HEADER "; printf '\\1" LARGEST_NUMBER "') > record &&"
             " printf 'vmon\\4\\377\\377\\377\\377PROF\\0%%08d\\377\\377\\377\\377%%08d' 0 0 > "
             "original &&"
             " printf 'gmon\\1\\0\\0\\0%%12s\\0%%016d\\377\\377\\377\\377\\1\\0\\0\\0%%16s' '' 0 "
             "'' > gprof &&"
             " printf '\\211VNAM\\r\\n\\32\\1\\5" LARGEST_NUMBER "' > names &&"
             " printf '\\211VJOB\\r\\n\\32\\1\\2" LARGEST_NUMBER "' > merged");
    assert_wrong_calls(CAPPED, calls, G_N_ELEMENTS(calls));
}

static void test_stack_depth(void)
{
    static const WrongCall calls[] = {
        {"too-deep", 1, "too-deep: a call stack has more than 32768 frames"},
        {"capture", 1, "capture: a call stack has more than"},
    };
    shell_ok("printf 'f;%%.0s' {1..32767} > deepest && echo 'g 1' >> deepest &&"
             " (printf 'f;'; cat deepest) > too-deep");

    /* A frames record of 120,001 bytes: 40,000 frames, each the child of the one before. */
    shell_ok("(" CAPTURE_HEADER
             "; printf '\\5\\301\\251\\7\\1'; printf '\\1\\0\\1%%.0s' {1..40000})"
             " > capture");
    assert_wrong_calls(CAPPED, calls, G_N_ELEMENTS(calls));
    shell_ok(CAPPED " --format folded deepest | cmp - deepest");
    shell_ok("for view in $(cprof --list-views); do (" CAPPED
             " --view $view deepest) || exit; done");
}

static void test_too_many_events(void)
{
    static const WrongCall calls[] = {{"events", 0, "744 lines were left out"}};
    shell_ok("printf 'a 1 1.0: event%%d: 1 f (/a)\\n' {1..1000} > events");
    assert_wrong_calls(CAPPED, calls, G_N_ELEMENTS(calls));
}

static void test_file_larger_than_memory(void)
{
#ifdef __SANITIZE_ADDRESS__
    g_test_skip("the sanitizer cannot run under a cap on memory");
#else
    static const WrongCall calls[] = {{"huge", 1, "huge"}};
    shell_ok(CAPTURE_HEADER " > huge && truncate -s 1G huge && echo >> huge");
    assert_wrong_calls(CAPPED, calls, G_N_ELEMENTS(calls));
#endif
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/limits/lengths", test_lengths_that_the_file_cannot_hold);
    test_add("/limits/stack-depth", test_stack_depth);
    test_add("/limits/events", test_too_many_events);
    test_add("/limits/larger-than-memory", test_file_larger_than_memory);
    return g_test_run();
}
