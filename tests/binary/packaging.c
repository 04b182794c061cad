/* However its debug information is packaged, every address of a program gets the same names. */

#include "binary/zstd_sections.h"
#include "describe.h"
#include "support/json_report.h"

#define PROGRAMS "\"$VPROF_SOURCE\"/tests/programs"
#define SPLIT_OFF "objcopy --only-keep-debug program program.debug && strip program"
#define LINK " && objcopy --add-gnu-debuglink=program.debug program"
#define ZSTD "objcopy --compress-debug-sections=zstd "
#define ID "id=$(readelf -n program | awk '/Build ID/ {print $3}') && "

static void build(const char *flags)
{
    shell_ok("g++ -O2 -g %s -o program " PROGRAMS "/names.cpp", flags);
}

static void save_description(const char *name)
{
    g_autofree char *text = describe("program");
    write_file(name, text);
}

static void assert_as_expected(void)
{
    save_description("found");
    shell_ok(
        "grep -q 'solver::shared_loop.* < solver::first_caller(double) names.cpp:28' expected &&"
        " diff expected found | head -20");
}

static void check_packaging(const char *command)
{
    build("");
    save_description("expected");
    shell_ok("%s", command);
    assert_as_expected();
}

static void test_debug_link(void)
{
    check_packaging(SPLIT_OFF LINK " && mkdir .debug && mv program.debug .debug");
}

static void test_debug_link_through_a_symbolic_link(void)
{
    check_packaging(SPLIT_OFF LINK " && mkdir real && mv program* real && ln -s real/program .");
}

static void test_compressed(void)
{
    check_packaging("objcopy --compress-debug-sections=zlib-gabi program");
    check_packaging("objcopy --compress-debug-sections=zlib-gnu program");
}

static void test_compressed_with_zstd(void)
{
    if (!zstd_sections_can_expand()) {
        g_test_skip("built without libzstd");
        return;
    }
    check_packaging(ZSTD "program && readelf -t program | grep ZSTD");
    check_packaging(SPLIT_OFF " && " ZSTD "program.debug" LINK);
}

/* The first bytes of the entries are overwritten, after the header of their compression if any. */
static void test_unreadable_debug_information_has_its_cause(void)
{
    static const char *const packagings[] = {"true", ZSTD "program"};

    for (gsize i = 0; i < G_N_ELEMENTS(packagings); i++) {
        shell_ok("gcc -O2 -g -o program " PROGRAMS "/shares.c && %s &&"
                 " offset=$(objdump -h program | awk '$2 == \".debug_info\" {print $6}') &&"
                 " printf 'XXXXXXXX' | dd of=program bs=1 seek=$((0x$offset + %d)) conv=notrunc &&"
                 " vmon -o run ./program 0.2 && rm program",
                 packagings[i], i == 0 ? 0 : (int)sizeof(Elf64_Chdr));
        g_autoptr(Report) report = report_of("run");
        JsonObject *warning =
            report_find(report, "warnings", "kind", "unreadable-debug-information");
        assert_contains(row_text(warning, "text"),
                        i == 0 || zstd_sections_can_expand() ? "damaged" : "zstd");
        g_assert_null(report_find(report, "warnings", "kind", "no-debug-information"));
    }
}

static void test_build_id_file(void)
{
    g_autofree char *folder = g_canonicalize_filename("debug", NULL);
    g_setenv("VPROF_DEBUG_PATH", folder, TRUE);
    check_packaging(ID SPLIT_OFF " && mkdir -p debug/.build-id/${id:0:2} &&"
                                 " mv program.debug debug/.build-id/${id:0:2}/${id:2}.debug");
    g_unsetenv("VPROF_DEBUG_PATH");
}

static void test_dwz(void)
{
    check_packaging("cp program twin && dwz -m $PWD/common.debug program twin && " SPLIT_OFF LINK);
}

static void test_compiler_options(void)
{
    static const char *const options[] = {"-gdwarf-4", "-gdwarf64", "-gsplit-dwarf",
                                          "-gsplit-dwarf -gdwarf-4", "-fdebug-types-section"};
    build("");
    save_description("expected");

    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        build(options[i]);
        assert_as_expected();
    }
}

/* There a function is declared in one unit, and has its code in another. */
static void test_link_time_optimisation(void)
{
    build("-flto");
    g_autofree char *text = describe("program");
    assert_contains(text, " solver::shared_loop");
    assert_contains(text, "names.cpp:23 < solver::second_caller(double) names.cpp:33\n");
}

static void test_lost_dwo_file_leaves_lines(void)
{
    build("-gsplit-dwarf");
    shell_ok("rm *.dwo");
    g_autofree char *text = describe("program");
    assert_contains(text, " solver::Grid::step(int) const names.cpp:11\n");
}

static void test_lambda_goes_by_its_function(void)
{
    write_file("a.cpp",
               "volatile int v;\nstatic void solve() { auto f = [] { v = v + 1; }; f(); }\n"
               "int main() { solve(); }\n");
    shell_ok("g++ -O2 -g -o program a.cpp");
    g_autofree char *text = describe("program");
    assert_contains(
        text, " solve::{type at line 2}::operator()() const a.cpp:2 < solve() a.cpp:2 < main");
}

static void test_openmp_body_of_clang_goes_by_its_function(void)
{
    write_file("a.c", "volatile int v;\nvoid before(void) { v = 1; }\nvoid solve(void) {\n"
                      "#pragma omp parallel\nv = 2;\n}\nint main(void) { solve(); }\n");
    shell_ok("clang -O2 -g -fopenmp -o program a.c");
    g_autofree char *text = describe("program");
    assert_contains(text, " solve.omp_outlined");
    g_assert_null(strstr(text, " .omp"));

    write_file("a.cpp", "volatile int v;\nint main() {\nauto set_up = [] { v = 1; };\nset_up();\n"
                        "#pragma omp parallel\nv = 2;\n}\n");
    shell_ok("clang++ -g -fopenmp -o program a.cpp");
    g_autofree char *below_lambda = describe("program");
    assert_contains(below_lambda, " main.omp_outlined");
}

static void test_assembly_has_lines(void)
{
    write_file("loop.s", ".globl main\n.type main, @function\nmain:\n nop\n ret\n"
                         ".section .note.GNU-stack, \"\", @progbits\n");
    shell_ok("gcc -g -o program loop.s");
    g_autofree char *text = describe("program");
    assert_contains(text, " main loop.s:4\n");
}

static void test_mini_debug_info(void)
{
    build("");
    shell_ok("objcopy --only-keep-debug program mini && strip --strip-debug mini && xz mini &&"
             " strip program && objcopy --add-section .gnu_debugdata=mini.xz program");
    g_autofree char *text = describe("program");
    assert_contains(text, " solver::first_caller(double) :0\n");
}

static void test_debug_file_of_another_build_is_not_used(void)
{
    static const char *const options[] = {"", "-Wl,--build-id=none"};

    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        build(options[i]);
        shell_ok(SPLIT_OFF LINK " && g++ -O1 -g %s -o other " PROGRAMS "/names.cpp &&"
                                " objcopy --only-keep-debug other program.debug",
                 options[i]);
        g_autofree char *text = describe("program");
        g_assert_null(strstr(text, "solver"));
    }
}

static void test_stripped_code_has_no_neighbours_name(void)
{
    build("-rdynamic");
    save_description("whole");
    shell_ok("strip program");
    save_description("stripped");
    shell_ok("grep -q ' main ' stripped &&"
             " grep first_caller whole | cut -d' ' -f1 > hidden && test -s hidden &&"
             " ! grep -wFf hidden stripped | grep -v ' program+0x'");
}

/* The server is a folder, so nothing leaves this machine. */
static void test_debuginfod_only_where_set_up(void)
{
    shell_ok("gcc -O2 -g -o program " PROGRAMS "/shares.c && " ID SPLIT_OFF
             " && mkdir -p server/buildid/$id && mv program.debug server/buildid/$id/debuginfo");
    shell_ok("export DEBUGINFOD_CACHE_PATH=$PWD/cache; server=file://$PWD/server;"
             " DEBUGINFOD_URLS=$server vmon -o run ./program 0.1 && test ! -e cache &&"
             " ! DEBUGINFOD_URLS= cprof -r run | grep heavy &&"
             " DEBUGINFOD_URLS=$server cprof -r run | grep heavy");
}

static void test_lines_agree_with_addr2line(void)
{
    /* binutils 2.40 misnumbers the files of DWARF 5. */
    build("-gdwarf-4");
    save_description("found");
    shell_ok("grep '\\.[a-z]*:[1-9]' found > lines && test $(wc -l < lines) -gt 500 &&"
             " diff <(grep -oE '[a-z.]+:[0-9]+' lines)"
             " <(cut -d' ' -f1 lines | addr2line -sie program | cut -d' ' -f1) | head");
}

static void test_clones_count_as_their_source(void)
{
    static const char *const options[] = {"-g", "-g0"};
    write_file("clones.c",
               "#include <stdio.h>\n#include <stdlib.h>\n"
               "__attribute__((cold, noinline)) void rare(void) { puts(\"rare\"); }\n"
               "struct pair { long a, b; };\n"
               "__attribute__((noinline)) static long work(struct pair *p, int n) {\n"
               "    if (p->a == 7) { rare(); p->a += rand(); rare(); }\n"
               "    long sum = 0; for (long i = 0; i < p->a; i++) sum += i % n; return sum; }\n"
               "int main(int c, char **v) { struct pair p = {c, 2}; return work(&p, 3); }\n");

    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        shell_ok("gcc -O3 %s -o program clones.c", options[i]);
        save_description("found");
        shell_ok("nm program > symbols && grep -q 'work.constprop' symbols &&"
                 " grep -q 'work.*cold' symbols && for a in $(awk '/ work/ {print $1}' symbols); do"
                 " grep \"^$(printf %%#x 0x$a) work \" found || exit; done");
    }
}

/* The linker leaves the lines of a discarded function at address 0, over those of real code. */
static void test_discarded_function_lends_no_lines(void)
{
    shell_ok(
        "{ echo 'volatile int v; void unused(void) {'; yes 'v++;' | head -n 2000 || true;"
        " echo '}'; echo 'int main(void) { v += 2; v *= 3; v += 4; v *= 5; return v; }'; } > a.c &&"
        " gcc -g -ffunction-sections -Wl,--gc-sections -o program a.c");
    save_description("found");
    shell_ok("grep -q ' main ' found && ! grep ' main ' found | grep -vE ' (a.c:2003|:0)$' ");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/packaging/debug-link", test_debug_link);
    test_add("/packaging/symbolic-link", test_debug_link_through_a_symbolic_link);
    test_add("/packaging/compressed", test_compressed);
    test_add("/packaging/zstd", test_compressed_with_zstd);
    test_add("/packaging/unreadable", test_unreadable_debug_information_has_its_cause);
    test_add("/packaging/build-id-file", test_build_id_file);
    test_add("/packaging/dwz", test_dwz);
    test_add("/packaging/compiler-options", test_compiler_options);
    test_add("/packaging/link-time-optimisation", test_link_time_optimisation);
    test_add("/packaging/lost-dwo-file", test_lost_dwo_file_leaves_lines);
    test_add("/packaging/lambda", test_lambda_goes_by_its_function);
    test_add("/packaging/clang-openmp", test_openmp_body_of_clang_goes_by_its_function);
    test_add("/packaging/assembly", test_assembly_has_lines);
    test_add("/packaging/mini-debug-info", test_mini_debug_info);
    test_add("/packaging/another-build", test_debug_file_of_another_build_is_not_used);
    test_add("/packaging/stripped", test_stripped_code_has_no_neighbours_name);
    test_add("/packaging/debuginfod", test_debuginfod_only_where_set_up);
    test_add("/packaging/addr2line", test_lines_agree_with_addr2line);
    test_add("/packaging/clones", test_clones_count_as_their_source);
    test_add("/packaging/discarded-function", test_discarded_function_lends_no_lines);
    return g_test_run();
}
