/* Two pieces of code are one routine exactly if they are one function of the source. */

#include "binary/demangle.h"
#include "describe.h"
#include "support/json_report.h"

#define WITH_WORK "-I\"$VPROF_SOURCE\"/tests/programs"
#define ARM64_LIBRARIES "/usr/aarch64-linux-gnu/lib/"
#define INLINED "__attribute__((always_inline))"

/* The name that the first byte of each such symbol gets, one to a line, sorted and distinct. */
static char *names_at(const char *path, const char *symbols, const char *pattern)
{
    g_autofree char *text = describe(path);
    write_file("found", text);
    return shell_output("for address in $(%s | awk '$NF ~ /%s/ {print $1}'); do"
                        " grep \"^$(printf %%#x 0x$address) \" found; done |"
                        " sed -E 's/^0x[0-9a-f]+ //; s/.*[0-9] < //; s/ [^ ]*:[0-9]+$//' |"
                        " LC_ALL=C sort -u",
                        symbols, pattern);
}

static void assert_names(const char *pattern, const char *expected)
{
    g_autofree char *names = names_at("program", "nm program", pattern);
    g_assert_cmpstr(names, ==, expected);
}

static void write_local_function(const char *path, const char *caller, double seconds)
{
    g_autofree char *source =
        g_strdup_printf("#include \"work.h\"\nstatic NOINLINE void setup(void) { WORK_FOR(%g); }\n"
                        "void %s(void) { setup(); KEEP_FRAME(); }\n",
                        seconds, caller);
    write_file(path, source);
}

static void build_local_functions(const char *flags, double mesh_seconds, double grid_seconds)
{
    write_local_function("mesh.c", "mesh", mesh_seconds);
    write_local_function("grid.c", "grid", grid_seconds);
    write_file("main.c", "void mesh(void), grid(void);\nint main(void) { mesh(); grid(); }\n");
    shell_ok("gcc -O1 %s " WITH_WORK " -o program mesh.c grid.c main.c", flags);
}

static void test_local_functions_without_lines(void)
{
    build_local_functions("", 0.1, 0.3);
    g_autoptr(Outcome) outcome = shell_logging_work("vmon -o run ./program && rm program");
    g_assert_cmpint(outcome->status, ==, 0);
    g_autoptr(Report) report = report_of("run");
    assert_worked(report_self(report, "setup [in mesh.c]"), 0.1, 0.05);
    assert_worked(report_self(report, "setup [in grid.c]"), 0.3, 0.05);

    g_autoptr(Report) both = report_of("--within setup run");
    assert_worked(report_sampled_seconds(both), 0.4, 0.07);
    g_autoptr(Report) one = report_of("--within 'setup [in mesh.c]' run");
    assert_worked(report_sampled_seconds(one), 0.1, 0.05);
}

static void test_local_functions_of_other_builds(void)
{
    build_local_functions("-fuse-ld=lld", 1, 2);
    assert_names("^setup", "setup [in grid.c]\nsetup [in mesh.c]\n");

    shell_ok("mkdir a b && cp mesh.c a/x.c && cp grid.c b/x.c &&"
             " gcc -O1 " WITH_WORK " -o program a/x.c b/x.c main.c");
    assert_names("^setup", "setup [in x.c #1]\nsetup [in x.c #2]\n");

    build_local_functions("-flto", 1, 2);
    g_autofree char *names = names_at("program", "nm program", "^setup");
    g_assert_cmpuint(count_lines(names), ==, 2);
}

static void test_clones_stay_with_their_own_function(void)
{
    write_file("a.s", ".file \"a.c\"\n.globl main, work\n"
                      ".macro routine name\n.type \\name, @function\n\\name: ret\n"
                      ".size \\name, 1\n.endm\n"
                      "routine main\nroutine work\nroutine work.cold\nroutine work._omp_fn.0\n"
                      ".section .note.GNU-stack, \"\", @progbits\n");
    shell_ok("sed 's/a\\.c/b.c/; /globl/d; /routine main/d' a.s > b.s && gcc -o program a.s b.s");
    assert_names("^work", "work\nwork [in b.c]\nwork [in b.c]._omp_fn.0\nwork._omp_fn.0\n");
}

static void test_static_beside_global_in_cplusplus(void)
{
    write_file("a.cpp", "int v; void work(int n) { v = n; }\n");
    write_file("b.cpp", "extern int v; static void work(int n) { v += n; }\n"
                        "int main() { work(1); }\n");
    shell_ok("g++ -o program a.cpp b.cpp");
    assert_names("work", "work(int)\nwork(int) [in b.cpp]\n");
}

static void write_internal_procedures(const char *above, int heat_turns, int flow_turns)
{
    static const char host[] = "subroutine %s(x)\nreal(8) :: x\ncall inner()\ncontains\n"
                               "subroutine inner()\ndo i = 1, %d; x = x * 0.999d0 + 1; end do\n"
                               "end subroutine\nend subroutine\n";
    g_autoptr(GString) source = g_string_new(above);
    g_string_append_printf(source, host, "heat", heat_turns);
    g_string_append_printf(source, host, "flow", flow_turns);
    g_string_append(source, "real(8) :: x = 0\ncall heat(x)\ncall flow(x)\nend\n");
    write_file("a.f90", source->str);
}

static void test_fortran_without_lines(void)
{
    write_internal_procedures("", 1, 2);
    write_file("b.c", "void heat_(double *); void heat(double *x) { heat_(x); }\n");
    shell_ok("gfortran -o program a.f90 b.c");
    assert_names("^inner", "inner [in a.f90 #1]\ninner [in a.f90 #2]\n");
    assert_names("^(heat|flow)", "flow\nheat\nheat_\n");
}

/* Their sum is the same in both runs, and their lines have moved. */
static void test_namesakes_are_compared_apart(void)
{
    write_internal_procedures("", 10000000, 70000000);
    shell_ok("gfortran -g -o program a.f90 && vmon -o old ./program");
    write_internal_procedures("! A new line\n", 70000000, 10000000);
    shell_ok("gfortran -g -o program a.f90 && vmon -o new ./program");

    g_autoptr(Report) report = report_of("--baseline old new");
    guint grown = 0;
    guint shrunk = 0;
    for (guint i = 1; i < report_count(report, "changes"); i++) {
        JsonObject *row = report_row(report, "changes", i);
        if (strcmp(row_text(row, "name"), "inner") == 0) {
            grown += row_number(row, "after") > 2 * row_number(row, "before");
            shrunk += row_number(row, "before") > 2 * row_number(row, "after");
        }
    }
    g_assert_cmpuint(grown, ==, 1);
    g_assert_cmpuint(shrunk, ==, 1);
}

/* The demangler's names of the same functions are the right answer. */
static void test_inlined_overloads_have_their_parameters(void)
{
    write_file("a.cpp",
               "#include <complex>\n#include <vector>\nvolatile int v;\n"
               "typedef struct { int x; } Point; typedef unsigned long Size;\n"
               "namespace n { enum class Kind { one }; struct Grid { int cells; }; }\n"
               "#define F static inline HOW void\n"
               "F f() { v = 1; } F f(const int) { v = 2; } F f(Size, long long) { v = 3; }\n"
               "F f(const char *const *, short) { v = 4; } F f(Point &&, n::Kind) { v = 5; }\n"
               "F f(const std::vector<Size> &) { v = 6; } F f(double (*)(int)) { v = 7; }\n"
               "F f(int (&)[3][2]) { v = 8; } F f(int n::Grid::*, float *__restrict) { v = 9; }\n"
               "namespace { struct A { HOW void f(bool) const { v = 10; }\n"
               "                       HOW void f(bool) { v = 11; } }; }\n"
               "int main() { int m[3][2]; A a; const A b{};\n"
               "  f(); f(1); f(1UL, 1LL); f(nullptr, short(1)); f(Point(), n::Kind::one);\n"
               "  f(std::vector<Size>()); f((double (*)(int))0); f(m); f(&n::Grid::cells, 0);\n"
               "  a.f(true); b.f(true); }\n");
    shell_ok("g++ -DHOW= -o plain a.cpp && g++ -g -O1 -DHOW='" INLINED "' -o program a.cpp &&"
             " nm -C plain | cut -c20- | grep -E '(^|::)f\\(' > expected &&"
             " test $(wc -l < expected) = 11 && ! nm -C program | grep -E '[ :]f\\('");

    g_autofree char *text = describe("program");
    g_autofree char *expected = read_file("expected");
    g_auto(GStrv) names = g_strsplit(g_strchomp(expected), "\n", -1);
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *site = g_strdup_printf(" %s a.cpp:", *name);
        assert_contains(text, site);
    }
}

static void test_function_of_a_header_is_one_routine(void)
{
    write_file("h.h", "extern volatile int v;\nstatic inline void put(_Complex double) { v++; }\n");
    write_file("a.cpp", "#include \"h.h\"\nvolatile int v;\nvoid a() { put(1); }\n");
    write_file("b.cpp", "#include \"h.h\"\nint main() { put(2); }\n");
    shell_ok("g++ -g -c a.cpp && g++ -g -O2 -o program a.o b.cpp");

    g_autofree char *text = describe("program");
    write_file("found", text);
    assert_contains(text, " h.h:2 < main b.cpp:2\n");
    shell_ok("test $(grep -oE ' put.* h.h' found | sort -u | wc -l) = 1");
}

static void test_lambdas_of_one_line(void)
{
    write_file("a.cpp", "volatile int v;\n"
                        "template <class F> " INLINED " inline void apply(F f) { f(); v = 1; }\n"
                        "int main() { apply([] { v = 2; }); apply([] { v = 3; }); }\n");
    shell_ok("g++ -g -O2 -o program a.cpp");
    g_autofree char *text = describe("program");
    assert_contains(text, " main::{type at line 3}::operator()() const a.cpp:3 < apply");
    assert_contains(text, " main::{type at line 3 #2}::operator()() const a.cpp:3 < apply");
    assert_contains(text, "(main::{type at line 3 #2}) a.cpp:2");
}

static void test_folded_code_names_all(void)
{
    static const char *const builds[] = {"gcc -g -fno-ipa-icf -fuse-ld=gold", "clang -fuse-ld=lld",
                                         "clang -g -fuse-ld=lld"};
    write_file("a.c",
               "volatile long v;\n#define SMOOTH(name) __attribute__((noinline))"
               " void name(long n) { while (n-- > 0) v++; }\nSMOOTH(smooth_x)\nSMOOTH(smooth_y)\n"
               "int main(int c, char **v) { if (c > 5) smooth_x(c); smooth_y(c * 100000000L); }\n");

    for (gsize i = 0; i < G_N_ELEMENTS(builds); i++) {
        shell_ok("%s -O2 -ffunction-sections -Wl,--icf=all -o program a.c", builds[i]);
        assert_names("^smooth", "smooth_x or smooth_y\n");
    }
    shell_ok("vmon -o run ./program");
    g_autoptr(Report) report = report_of("--within smooth_y run");
    g_assert_cmpstr(row_text(report_row(report, "functions", 0), "name"), ==,
                    "smooth_x or smooth_y");
}

static void test_aliases_are_one_function(void)
{
    write_file("a.c", "#define ALIAS __attribute__((alias(\"solve\")))\nvoid solve(void) {}\n"
                      "ALIAS void __internal_solve(void), SOLVE_(void);\n"
                      "ALIAS __attribute__((weak)) void old_solve(void);\nint main(void) {}\n");
    shell_ok("gcc -o program a.c");
    assert_names("solve", "solve\n");
}

static void test_coroutine_is_one_routine(void)
{
    static const char *const compilers[] = {"g++", "g++ -g", "clang++", "clang++ -g"};
    write_file(
        "a.cpp",
        "#include <coroutine>\nusing Wait = std::suspend_always;\nvolatile int v;\nvoid *frame;\n"
        "struct Task { struct promise_type {\n"
        "  Task get_return_object() { frame = this; return {}; } Wait initial_suspend() { return "
        "{}; }\n"
        "  Wait final_suspend() noexcept { return {}; }\n"
        "  void return_void() {} void unhandled_exception() {} }; };\n"
        "namespace n { __attribute__((noinline)) Task produce(int count)\n"
        "{ while (count-- > 0) { v = count; co_await Wait{}; } } }\nint main() {}\n");

    for (gsize i = 0; i < G_N_ELEMENTS(compilers); i++) {
        shell_ok("%s -std=c++20 -o program a.cpp && test $(nm program | grep -c produce) -gt 2",
                 compilers[i]);
        assert_names("produce", "n::produce(int)\n");
    }
}

static void test_rust(void)
{
    static const char *const cases[][2] = {
        {"_ZN4core3fmt5write17h3f2a9c1d5e7b8064E", "core::fmt::write"},
        {"_ZN4core3fmt5write17h3f2a9c1d5e7b8064E.llvm.1234", "core::fmt::write"},
        {"_ZN38_$LT$sim..Cell$u20$as$u20$sim..Age$GT$4grow17h3f2a9c1d5e7b8064E",
         "<sim::Cell as sim::Age>::grow"},
        {"_RNvNtCs1234_3sim4mesh6refine", "sim::mesh::refine"},
        {"_Rubbish", "_Rubbish"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = demangle(cases[i][0], FALSE);
        g_assert_cmpstr(name, ==, cases[i][1]);
    }
}

/* Every entry that objdump names has that name. */
static void assert_plt_agrees(const char *objdump)
{
    g_autofree char *text = describe("program");
    write_file("found", text);
    shell_ok("%s -d program | sed -nE 's/^0*([0-9a-f]+) <([a-z]+@plt)>:/0x\\1 \\2 :0/p' > expected"
             " && grep puts expected && ! grep -vxFf found expected",
             objdump);
}

static void test_plt_entries(void)
{
    static const char *const options[] = {"", "-no-pie", "-fcf-protection -Wl,-z,ibtplt",
                                          "-fuse-ld=lld", "-Wl,-z,now"};
    write_file("a.c", "int puts(const char *), rand(void), getpid(void);\n"
                      "int main(void) { puts(\"\"); return rand() + getpid(); }\n");

    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        shell_ok("gcc %s -o program a.c", options[i]);
        assert_plt_agrees("objdump");
    }
    shell_ok(
        "clang --target=aarch64-linux-gnu -fuse-ld=lld -fPIC -shared -nostdlib -o program a.c");
    assert_plt_agrees("llvm-objdump");
}

static void test_main_of_a_stripped_program(void)
{
    static const char *const options[] = {
        "", "-no-pie", "-fuse-ld=lld", "-fuse-ld=gold", "-static-pie", "-Wl,--no-relax"};
    write_file("a.c", "int other(void) { return 1; }\nint main(void) { return other(); }\n");

    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        shell_ok("gcc %s -o whole a.c && strip -o program whole", options[i]);
        g_autofree char *names = names_at("program", "nm whole", "^(main|_start|other)$");
        g_assert_true(g_str_has_prefix(names, "_start\nmain\nprogram+0x"));
    }
}

static void test_main_of_a_stripped_arm64_program(void)
{
    static const char *const options[] = {"-pie " ARM64_LIBRARIES "Scrt1.o",
                                          "-no-pie " ARM64_LIBRARIES "crt1.o"};
    if (!g_file_test(ARM64_LIBRARIES "crt1.o", G_FILE_TEST_EXISTS)) {
        g_test_skip("there is no C library for ARM64");
        return;
    }
    write_file("a.c", "int other(void) { return 1; }\nint main(void) { return other(); }\n");

    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        shell_ok("clang --target=aarch64-linux-gnu -fuse-ld=lld -nostdlib -funwind-tables -fPIE %s "
                 "-o whole "
                 "a.c " ARM64_LIBRARIES
                 "libc.so.6 -Wl,--allow-shlib-undefined && llvm-strip -o program whole",
                 options[i]);
        g_autofree char *names = names_at("program", "nm whole", "^(main|_start|other)$");
        g_assert_true(g_str_has_prefix(names, "_start\nmain\nprogram+0x"));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/routines/local", test_local_functions_without_lines);
    test_add("/routines/local-of-other-builds", test_local_functions_of_other_builds);
    test_add("/routines/clones", test_clones_stay_with_their_own_function);
    test_add("/routines/static-beside-global", test_static_beside_global_in_cplusplus);
    test_add("/routines/fortran", test_fortran_without_lines);
    test_add("/routines/compared", test_namesakes_are_compared_apart);
    test_add("/routines/overloads", test_inlined_overloads_have_their_parameters);
    test_add("/routines/header", test_function_of_a_header_is_one_routine);
    test_add("/routines/lambdas", test_lambdas_of_one_line);
    test_add("/routines/folded", test_folded_code_names_all);
    test_add("/routines/aliases", test_aliases_are_one_function);
    test_add("/routines/coroutine", test_coroutine_is_one_routine);
    test_add("/routines/rust", test_rust);
    test_add("/routines/plt", test_plt_entries);
    test_add("/routines/stripped-main", test_main_of_a_stripped_program);
    test_add("/routines/stripped-main-arm64", test_main_of_a_stripped_arm64_program);
    return g_test_run();
}
