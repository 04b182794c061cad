/* A feature says that it was left out of the build when it is asked for, and only then. */

#include "support/features.h"
#include "support/harness.h"

static void check(const char *feature, const char *command, const char *refusal)
{
    g_autoptr(Outcome) outcome = shell("%s 2>&1", command);

    if (feature_is_left_out(feature))
        assert_contains(outcome->output, refusal);
    else
        g_assert_null(strstr(outcome->output, refusal));
}

static void test_papi(void)
{
    check("papi", "vmon -o run --event PAPI_TOT_INS true", "built without PAPI");
}

static void test_mpi(void)
{
    check("mpi", "vmon -o run --messages true", "built without MPI");
}

static void test_graphviz(void)
{
    shell_ok("vmon -o run shares 0.1");
    check("graphviz", "cprof --view graph run", "built without graphviz");
}

static void test_otf2(void)
{
    shell_ok("printf '\\003BOTF2\\000\\003%%064d' 0 > traces.otf2");
    check("otf2", "cprof traces.otf2", "built without libotf2");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/features/papi", test_papi);
    test_add("/features/mpi", test_mpi);
    test_add("/features/graphviz", test_graphviz);
    test_add("/features/otf2", test_otf2);
    return g_test_run();
}
