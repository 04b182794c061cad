/* Reports results to meson, for the tests that cannot use GLib. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int tap_count;
static int tap_failures;

static inline void tap_report(const char *name, bool has_passed)
{
    tap_failures += !has_passed;
    printf("%s %d %s\n", has_passed ? "ok" : "not ok", ++tap_count, name);
}

static inline int tap_finish(void)
{
    printf("1..%d\n", tap_count);
    return tap_failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
