/* The optional features of this build, by the names of meson's options. */
#pragma once

#include "support/harness.h"

static inline gboolean feature_is_left_out(const char *feature)
{
    g_auto(GStrv) left_out = g_strsplit(g_getenv("VPROF_LEFT_OUT"), " ", -1);
    return g_strv_contains((const char *const *)left_out, feature);
}

/* Skips the test, and says why, where it returns FALSE. */
static inline gboolean build_has(const char *feature)
{
    if (!feature_is_left_out(feature))
        return TRUE;
    test_skip("this build has no %s", feature);
    return FALSE;
}
