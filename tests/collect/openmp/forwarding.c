/* A wrapper passes each call on to the very function that the program would have called alone:
 * in the right library, of the right version, and still loaded. */

#include "support/compile.h"
#include "support/features.h"
#include "support/harness.h"

#define SOURCES PROGRAMS "forwarding/"
#define PLUGIN " -O2 -shared -fPIC "

static void assert_prints(const char *command, const char *expected)
{
    g_autofree char *alone = shell_output("timeout 60 %s", command);
    g_assert_cmpstr(alone, ==, expected);

    g_autofree char *recorded = shell_output("timeout -s KILL 60 vmon -o run %s", command);
    g_assert_cmpstr(recorded, ==, expected);
}

static void build_host(const char *libraries)
{
    shell_ok("gcc -D_GNU_SOURCE " SOURCES "host.c -o host -Wl,--no-as-needed %s -ldl", libraries);
}

/* As a Python wheel carries it: a copy of libgomp under another name, here libgomq. */
static void build_with_own_runtime(const char *source, const char *plugin)
{
    shell_ok(
        "LC_ALL=C sed 's/libgomp\\.so\\.1/libgomq.so.1/g' \"$(gcc -print-file-name=libgomp.so)\""
        " > libgomq.so.1");
    shell_ok("gcc -c -fopenmp -O2 -fPIC " SOURCES "%s -o own.o &&"
             " gcc -shared own.o ./libgomq.so.1 -Wl,-rpath,\"$PWD\" -o %s",
             source, plugin);
}

static void check_locks(const char *compiler)
{
    shell_ok("%s -fopenmp" PLUGIN SOURCES "sums.c -o sums.so", compiler);
    build_host("");
    assert_prints("./host open ./sums.so call ./sums.so count_under_locks", "100\n");
    build_host("./sums.so");
    assert_prints("./host call ./sums.so count_under_locks", "100\n");
}

static void test_llvm_locks(void)
{
    check_locks("clang");
}

static void test_locks(void)
{
    check_locks("gcc");
    check_locks("gcc -include " SOURCES "old_versions.h");

    shell_ok("gfortran -fopenmp " SOURCES "locks.f90");
    assert_prints("./a.out", "100\n");
}

/* Its calls name no version, and its runtime is that of the plugin that brings it. */
static void test_library_linked_without_runtime(void)
{
    build_host("");
    build_with_own_runtime("outer.c", "unused.so");
    shell_ok("gcc -c -fopenmp -O2 -fPIC " SOURCES "sums.c && gcc -shared sums.o -o sums.so &&"
             " gcc -shared own.o ./sums.so ./libgomq.so.1 -Wl,-rpath,\"$PWD\" -o outer.so");
    assert_prints("./host open ./outer.so call ./sums.so sum call ./sums.so count_under_locks",
                  "4950\n100\n");
}

static void test_spawn(void)
{
    shell_ok("echo true > no-program && chmod +x no-program");
    shell_ok("gcc " SOURCES "spawns.c");
    assert_prints("./a.out ./no-program", "refused\nrefused\n");

#ifdef __x86_64__
    shell_ok("gcc -include " SOURCES "old_versions.h " SOURCES "spawns.c");
    assert_prints("./a.out ./no-program", "ran\nran\n");
#endif
}

static void test_every_version_is_accounted_for(void)
{
    shell_ok("\"$VPROF_SOURCE\"/tests/port/symbol-versions " COLLECTOR_FOLDER "/lib*.so");
}

/* Libraries that are built without OpenMP often have these. */
static void test_stubs(void)
{
    write_file("stubs.c", "int omp_get_thread_num(void) { return 0; }\n"
                          "void omp_init_lock(void *lock) {}\n"
                          "void omp_set_lock(void *lock) {}\n"
                          "void omp_unset_lock(void *lock) {}\n"
                          "void omp_destroy_lock(void *lock) {}\n");
    write_file("loop.c", "long sum(void) {\n"
                         "    long total = 0;\n"
                         "#pragma omp parallel for reduction(+ : total) schedule(dynamic)\n"
                         "    for (int i = 0; i < 100; i++) total += i;\n"
                         "    return total;\n"
                         "}\n");
    shell_ok("gcc" PLUGIN "stubs.c -o stubs.so && gcc -fopenmp" PLUGIN "loop.c -o loop.so");
    build_host("./stubs.so");
    assert_prints("./host open ./loop.so call ./loop.so sum", "4950\n");

    /* The threads are numbered by the runtime, and not by the stub. */
    shell_ok("cprof --view regions run | grep 'thread 1'");

    /* With one thread, the stubs are right. */
    shell_ok("gcc -fopenmp" PLUGIN SOURCES "sums.c -o sums.so");
    assert_prints("env OMP_NUM_THREADS=1 ./host open ./sums.so call ./sums.so count_under_locks"
                  " call ./sums.so sum",
                  "100\n4950\n");
}

/* libgomp can be unloaded only if it has started no threads. */
static void test_runtime_is_unloaded(void)
{
    static const char *const modes[] = {"open", "global"};

    build_host("");
    shell_ok("gcc -fopenmp" PLUGIN SOURCES "sums.c -o sums.so");
    for (gsize i = 0; i < G_N_ELEMENTS(modes); i++) {
        g_autofree char *round = g_strdup_printf(
            " %s ./sums.so call ./sums.so sum call ./sums.so count_under_locks close ./sums.so",
            modes[i]);
        g_autofree char *command = g_strconcat("env OMP_NUM_THREADS=1 ./host", round, round, NULL);
        assert_prints(command, "4950\n100\n4950\n100\n");
    }
}

static void test_two_runtimes(void)
{
    static const char *const orders[] = {
        "open ./own.so open ./sums.so call ./sums.so sum call ./own.so sum",
        "open ./own.so call ./own.so sum global ./sums.so call ./own.so sum",
        "open ./own.so global ./sums.so call ./sums.so sum call ./own.so sum",
        "lazy ./own.so global ./sums.so call ./sums.so sum call ./own.so sum",
        "global ./sums.so open ./own.so call ./own.so sum call ./sums.so sum",
    };

    build_host("");
    build_with_own_runtime("sums.c", "own.so");
    shell_ok("gcc -fopenmp" PLUGIN SOURCES "sums.c -o sums.so");
    for (gsize i = 0; i < G_N_ELEMENTS(orders); i++) {
        g_autofree char *command = g_strconcat("./host ", orders[i], NULL);
        assert_prints(command, "4950\n4950\n");
    }
}

/* The versions keep clang's calls away from libgomp, though that comes first. */
static void test_llvm_runtime_beside_libgomp(void)
{
    build_host("-fopenmp");
    shell_ok("clang -fopenmp" PLUGIN SOURCES "sums.c -o sums.so");
    assert_prints("./host open ./sums.so call ./sums.so count_under_locks call ./sums.so sum"
                  " call ./sums.so sum_of_many",
                  "100\n4950\n1023\n");
}

static void test_team_calls_a_library_of_another_runtime(void)
{
    build_host("");
    build_with_own_runtime("sums.c", "own.so");
    write_file("bridge.c",
               "#include <dlfcn.h>\n"
               "long (*count)(void);\n"
               "long count_in_critical(void) { return count(); }\n"
               "long connect_up(void) {\n"
               "    count = dlsym(dlopen(\"./own.so\", RTLD_NOW), \"count_in_critical\");\n"
               "    return 0;\n"
               "}\n");
    shell_ok("gcc -fopenmp" PLUGIN SOURCES "outer.c bridge.c -o outer.so -ldl");
    assert_prints("./host open ./outer.so call ./outer.so connect_up call ./outer.so count_in_team",
                  "0\n40\n");
}

static void test_region_in_a_constructor(void)
{
    build_host("");
    shell_ok("gcc -fopenmp" PLUGIN SOURCES "sums.c -o sums.so &&"
             " gcc -fopenmp -DAT_LOADING" PLUGIN SOURCES "outer.c ./sums.so -o outer.so");
    assert_prints("./host open ./outer.so call ./outer.so count_in_team", "40\n");
}

/* The library stands in for an MPI's Fortran binding, which only a plugin needs. */
static void test_mpi_library_is_unloaded(void)
{
    static const char *const modes[] = {"open", "global"};
    if (!build_has("mpi"))
        return;

    write_file("binding.c", "void mpi_barrier_(int *world, int *error) { *error = 7; }\n");
    write_file("user.c",
               "void mpi_barrier_(int *world, int *error);\n"
               "long wait_all(void) { int error; mpi_barrier_(0, &error); return error; }\n");
    shell_ok("gcc" PLUGIN "binding.c -o binding.so && gcc" PLUGIN "user.c ./binding.so -o user.so");
    build_host("");

    for (gsize i = 0; i < G_N_ELEMENTS(modes); i++) {
        g_autofree char *round =
            g_strdup_printf(" %s ./user.so call ./user.so wait_all close ./user.so", modes[i]);
        g_autofree char *output = shell_output("vmon --messages -o run ./host %s %s", round, round);
        g_assert_cmpstr(output, ==, "7\n7\n");
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_setenv("OMP_NUM_THREADS", "2", TRUE);
    g_setenv("OMP_WAIT_POLICY", "passive", TRUE);

    test_add("/forwarding/locks", test_locks);
    test_add("/forwarding/linked-without-runtime", test_library_linked_without_runtime);
    test_add("/forwarding/spawn", test_spawn);
    test_add("/forwarding/every-version", test_every_version_is_accounted_for);
    test_add("/forwarding/stubs", test_stubs);
    test_add("/forwarding/unloaded", test_runtime_is_unloaded);
    test_add("/forwarding/two-runtimes", test_two_runtimes);
    test_add("/forwarding/across-runtimes", test_team_calls_a_library_of_another_runtime);
    test_add("/forwarding/constructor", test_region_in_a_constructor);
    test_add("/forwarding/mpi-unloaded", test_mpi_library_is_unloaded);
    test_add("/forwarding/llvm/locks", test_llvm_locks);
    test_add("/forwarding/llvm/beside-libgomp", test_llvm_runtime_beside_libgomp);
    return g_test_run();
}
