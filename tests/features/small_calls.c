/* The findings about small reads and writes. */

#include "support/json_report.h"

/* dd makes one call for each block. */
static Report *report_of_copy(guint block_size, guint count)
{
    shell_ok("rm -rf run; head -c %u /dev/zero > from &&"
             " vmon --io -o run dd if=from of=to bs=%u status=none",
             block_size * count, block_size);
    return report_of("run");
}

static void test_small_blocks(void)
{
    g_autoptr(Report) report = report_of_copy(16, 400000);
    JsonObject *writes = report_find(report, "findings", "kind", "small-writes");

    g_assert_nonnull(writes);
    assert_contains(row_text(writes, "text"), "to is written in 400000 calls of 16 B on average");
    assert_contains(row_text(writes, "advice"), "buffer");
    assert_near(row_number(writes, "seconds"),
                row_number(report_find(report, "files", "path", "/to"), "seconds"), 1e-6);
    shell_ok("cprof --view files run | grep -A1 'to is written' | grep '→ Write through a buffer'");
}

static void test_blocks_of_a_buffer(void)
{
    g_autoptr(Report) report = report_of_copy(4096, 5000);
    g_assert_null(report_find(report, "findings", "kind", "small-writes"));
    g_assert_null(report_find(report, "findings", "kind", "small-reads"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/small-calls/small", test_small_blocks);
    test_add("/small-calls/buffered", test_blocks_of_a_buffer);
    return g_test_run();
}
