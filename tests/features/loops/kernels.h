/* Builds and records the kernels of tests/programs/kernels, and reads their findings. */
#pragma once

#include "support/compile.h"
#include "support/json_report.h"

#define KERNELS PROGRAMS "kernels/"
#define LOOP_KINDS "scalar-loop narrow-vectors strided-access divide-bound unoptimised"

/* Skips the test, and says why, where it returns FALSE. */
static inline gboolean loops_can_be_judged(void)
{
#if defined(__x86_64__) && defined(HAVE_ZYDIS)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return TRUE;
#endif
    g_test_skip("this needs Zydis, and an x86-64 processor with AVX2");
    return FALSE;
}

/* Makes ./program. What the compiler says goes into the file "remarks". */
static inline void build_kernels(const char *compiler, const char *source)
{
    shell_ok("gcc -O2 -g -D_GNU_SOURCE -c " KERNELS "driver.c && %s -rdynamic " KERNELS
             "%s driver.o -o program -lm -ldl 2> remarks",
             compiler, source);
}

/* Into the folder "run". Each kernel gets about 25 samples. */
static inline void record_kernels(const char *names)
{
    shell_ok("rm -rf run; OMP_WAIT_POLICY=passive vmon -o run ./program 0.1 %s", names);
}

/* The only finding about a loop, or NULL. */
static inline JsonObject *loop_finding(Report *report)
{
    g_auto(GStrv) kinds = g_strsplit(LOOP_KINDS, " ", -1);
    JsonObject *found = NULL;

    for (guint i = 0; i < report_count(report, "findings"); i++) {
        JsonObject *finding = report_row(report, "findings", i);
        if (!g_strv_contains((const char *const *)kinds, row_text(finding, "kind")))
            continue;
        g_assert_null(found);
        found = finding;
    }
    return found;
}
