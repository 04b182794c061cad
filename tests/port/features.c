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

    /* The collector loads PAPI for itself. Why PAPI then refuses depends on the processor. */
    if (!feature_is_left_out("papi")) {
        g_autofree char *said =
            shell_output("vmon -o other env VMON=PAPI_NO_SUCH shares 0.01 2>&1");
        assert_contains(said, "PAPI_NO_SUCH could not be sampled");
        g_assert_null(strstr(said, "is not installed"));
    }
}

static void test_mpi(void)
{
    check("mpi", "vmon -o run --messages true", "built without MPI");
}

static void test_graphviz(void)
{
    shell_ok("vmon -o run shares 0.1");
    check("graphviz", "cprof --view graph run", "built without graphviz");

    /* Only the picture says "self". It takes a plugin of graphviz, which a package could lack. */
    if (!feature_is_left_out("graphviz"))
        shell_ok(
            "cprof --view graph --export graph.pdf run && pdftotext graph.pdf - | grep ', self'");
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
