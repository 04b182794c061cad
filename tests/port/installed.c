/* What is installed serves a user's own projects, from a prefix with an awkward name. */

#include "support/harness.h"

#define HERE "\"$VPROF_SOURCE\"/tests/port/"

static void test_make_and_cmake_link_through_pkg_config(void)
{
    shell_ok("meson install -C \"$VPROF_BUILD\" --no-rebuild --quiet --destdir \"$PWD/stage\" &&"
             " mv \"stage$VPROF_PREFIX\" 'my tööls'");

    /* As meson writes it when it is given that prefix. */
    shell_ok("find 'my tööls' -name vmon.pc -exec sed -i \"1c prefix=$PWD/my\\\\\\\\ tööls\" {} +");
    shell_ok(HERE "try-installation \"$PWD/my tööls\" " HERE "user-project");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/installed/pkg-config", test_make_and_cmake_link_through_pkg_config);
    return g_test_run();
}
