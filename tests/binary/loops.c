/* The loops of code that cannot run here, and of control flow that no kernel has. */

#include "binary/symbolise.h"
#include "support/compile.h"
#include "support/harness.h"

#define STACK_NOTE ".section .note.GNU-stack, \"\", @progbits\n"

#define OBSTACLES                                                                                  \
    (LOOP_HAS_RECURRENCE | LOOP_HAS_INDIRECT_ACCESS | LOOP_HAS_REDUCTION | LOOP_CALLS_OTHERS)

enum {
    SPARSE_ALIGNMENT = 64,
};

/* As if ./program had a sample at every so many bytes. */
static Names *search_program(guint alignment)
{
    g_autoptr(ObjectFile) file = object_file_open("program", NULL);
    Names *names = names_new();
    ModuleId module = code_add_module(names->code, &(Module){.path = "program"});
    GElf_Shdr text;
    g_assert_nonnull(object_file_section(file, ".text", &text));

    g_autofree double *shares = g_new(double, text.sh_size);
    for (guint64 offset = 0; offset < text.sh_size; offset += alignment)
        shares[code_add_frame(names->code, module, text.sh_addr + offset)] = 1;
    symbolise_with_loops(names, module, file, shares);
    return names;
}

static const RoutineLoops *find_routine(const Names *names, const char *name)
{
    for (guint i = 0; i < names->loops->routines->len; i++) {
        const RoutineLoops *routine = loops_routine(names->loops, i);
        FrameId start = code_find_frame(names->code, routine->module, routine->range.start);
        FunctionId function = code_outermost_site(names->code, start)->function;
        if (strcmp(code_function(names->code, function)->name, name) == 0)
            return routine;
    }
    g_error("there is no routine %s", name);
}

/* Of the innermost loops, the one with the widest vectors, and then with the most instructions. */
static const MachineLoop *find_main_loop(const Names *names, const char *name)
{
    const RoutineLoops *routine = find_routine(names, name);
    const MachineLoop *best = NULL;
    guint best_rank = 0;

    for (guint32 index = 0; index < routine->loops->len; index++) {
        const MachineLoop *loop = routine_loop(routine, index);
        guint rank = (loop->vector_bits > 0 ? 1000 : 0) + loop->vector_bits;
        for (MixClass class = 0; class < MIX_COUNT; class ++)
            rank += loop->mix[class];
        if ((loop->traits & LOOP_WAS_ANALYSED) && rank > best_rank) {
            best = loop;
            best_rank = rank;
        }
    }
    g_assert_nonnull(best);
    return best;
}

/* NULL, with the test skipped, without what that takes. */
static Names *search_arm_kernels(const char *compiler)
{
    g_autofree char *gcc = g_find_program_in_path("aarch64-linux-gnu-gcc");
#ifdef HAVE_CAPSTONE
    if (gcc != NULL) {
        shell_ok("%s -g -shared -fPIC " PROGRAMS "kernels/kernels.c -o program", compiler);
        return search_program(sizeof(guint32));
    }
#endif
    g_test_skip("this needs capstone, and aarch64-linux-gnu-gcc");
    return NULL;
}

static void assert_obstacles(const Names *names, const char *name, LoopTraits expected)
{
    g_test_message("%s", name);
    g_assert_cmphex(find_main_loop(names, name)->traits & OBSTACLES, ==, expected);
}

static void check_arm(const char *compiler, guint bits_of_triad)
{
    g_autoptr(Names) names = search_arm_kernels(compiler);
    if (names == NULL)
        return;

    const MachineLoop *triad = find_main_loop(names, "triad");
    LoopTraits orderly = LOOP_IS_COUNTED | LOOP_READS_IN_ORDER | LOOP_WRITES_IN_ORDER;
    g_assert_cmpuint(triad->vector_bits, ==, bits_of_triad);
    g_assert_cmphex(triad->traits & (orderly | OBSTACLES), ==, orderly);
    g_assert_cmpuint(triad->stride_kind, ==, STRIDE_NONE);
    g_assert_cmpint(find_routine(names, "triad")->build.optimisation, !=, OPTIMISATION_NONE);

    g_assert_cmpuint(find_main_loop(names, "dot")->vector_bits, ==, 0);
    assert_obstacles(names, "dot", LOOP_HAS_REDUCTION);
    assert_obstacles(names, "recurrence", LOOP_HAS_RECURRENCE);
    assert_obstacles(names, "running_sum", LOOP_HAS_RECURRENCE);
    assert_obstacles(names, "random_numbers", LOOP_HAS_RECURRENCE);
    assert_obstacles(names, "histogram", LOOP_HAS_INDIRECT_ACCESS);
    assert_obstacles(names, "calls", LOOP_CALLS_OTHERS);
    g_assert_false(find_main_loop(names, "search")->traits & LOOP_IS_COUNTED);

    g_assert_cmpuint(find_main_loop(names, "columns")->stride_kind, ==, STRIDE_WRONG_ORDER);
    g_assert_cmpuint(find_main_loop(names, "columns")->stride, ==, 8192);
    g_assert_cmpuint(find_main_loop(names, "product_ijk")->stride_kind, ==, STRIDE_WRONG_ORDER);
    g_assert_cmpuint(find_main_loop(names, "transpose")->stride_kind, ==, STRIDE_TRANSPOSING);
    g_assert_cmpuint(find_main_loop(names, "one_member")->stride, ==, 128);
    g_assert_cmpuint(find_main_loop(names, "rows")->stride_kind, ==, STRIDE_NONE);
    g_assert_cmpuint(find_main_loop(names, "product_ikj")->stride_kind, ==, STRIDE_NONE);
    g_assert_cmpuint(find_main_loop(names, "variable_step")->stride_kind, ==, STRIDE_NONE);

    g_assert_true(find_main_loop(names, "scale_by_dividing")->traits & LOOP_HAS_FIXED_DIVISOR);
    g_assert_false(find_main_loop(names, "shared_divisor")->traits & LOOP_HAS_FIXED_DIVISOR);
    g_assert_true(find_main_loop(names, "remainders")->traits & LOOP_DIVIDES_INTEGERS);
}

static void test_arm_gcc(void)
{
    check_arm("aarch64-linux-gnu-gcc -O2", 0);
    check_arm("aarch64-linux-gnu-gcc -O3", 128);
}

static void test_arm_clang(void)
{
    check_arm("clang --target=aarch64-linux-gnu -fuse-ld=lld -O2", 128);
}

static void test_arm_scalable_vectors(void)
{
    g_autoptr(Names) names = search_arm_kernels("aarch64-linux-gnu-gcc -O3 -march=armv8.2-a+sve");
    if (names == NULL)
        return;

    g_assert_cmpuint(find_main_loop(names, "triad")->vector_bits, ==, VECTOR_BITS_SCALABLE);
    g_assert_cmpuint(find_main_loop(names, "scale_by_dividing")->mix[MIX_DIVIDE], ==, 1);
    g_assert_true(find_main_loop(names, "dot")->traits & LOOP_SUMS_VECTORS);
}

static void test_arm_unoptimised(void)
{
    g_autoptr(Names) names = search_arm_kernels("clang --target=aarch64-linux-gnu -fuse-ld=lld");
    if (names != NULL)
        g_assert_cmpint(find_routine(names, "triad")->build.optimisation, ==, OPTIMISATION_NONE);
}

/* Whatever the code, a loop's header is in that loop, and its spans are within its routine. */
static void check_library(const char *compiler, const char *name)
{
    shell_ok("cp -L $(%s -print-file-name=%s) program", compiler, name);
    g_autoptr(Names) names = search_program(SPARSE_ALIGNMENT);
    guint count = 0;

    for (guint i = 0; i < names->loops->routines->len; i++) {
        const RoutineLoops *routine = loops_routine(names->loops, i);
        for (guint32 index = 0; index < routine->loops->len; index++, count++) {
            const LoopSpan *span =
                routine_loops_find_span(routine, routine_loop(routine, index)->header);
            g_assert_nonnull(span);
            g_assert_cmpuint(span->loop, ==, index);
            g_assert_cmpuint(span->range.end, <=, routine->range.end);
        }
    }
    g_assert_cmpuint(count, >, 500);
}

static void test_arm_library(void)
{
    g_autoptr(Names) kernels = search_arm_kernels("aarch64-linux-gnu-gcc");
    if (kernels != NULL)
        check_library("aarch64-linux-gnu-gcc", "libc.so.6");
}

static void test_x86_library(void)
{
#if defined(__x86_64__) && defined(HAVE_ZYDIS)
    check_library("gfortran", "libgfortran.so.5");
#else
    g_test_skip("this needs Zydis, and x86-64");
#endif
}

#if defined(__x86_64__) && defined(HAVE_ZYDIS)
/* The depth of each loop, in the order of their headers. */
static void assert_nesting(const char *instructions, const char *expected)
{
    g_autofree char *source = g_strdup_printf(
        ".globl f\n.type f, @function\nf:\n%s\n.size f, . - f\n" STACK_NOTE, instructions);
    write_file("a.s", source);
    shell_ok("gcc -shared a.s -o program");

    g_autoptr(Names) names = search_program(1);
    const RoutineLoops *routine = find_routine(names, "f");
    g_autoptr(GString) depths = g_string_new(NULL);
    for (guint32 index = 0; index < routine->loops->len; index++) {
        char depth = '0';
        for (guint32 loop = index; loop != NO_ID; loop = routine_loop(routine, loop)->parent)
            depth++;
        g_string_append_c(depths, depth);
    }
    g_assert_cmpstr(depths->str, ==, expected);
}
#endif

static void test_control_flow(void)
{
#if defined(__x86_64__) && defined(HAVE_ZYDIS)
    /* A jump backwards that closes no loop, and one after a call that does not return. */
    assert_nesting("jmp 2f; 1: ret; 2: dec %eax; jmp 1b", "");
    assert_nesting("jmp 2f; 1: call abort@PLT; 2: dec %eax; js 1b; ret", "");

    /* A nest with two loops inside, a loop with two entries, and one through a switch. */
    assert_nesting("1: nop; 2: dec %eax; jnz 2b; 3: dec %ebx; jnz 3b; dec %ecx; jnz 1b; ret",
                   "122");
    assert_nesting("test %eax, %eax; js 2f; 1: inc %ebx; 2: dec %eax; jnz 1b; ret", "1");
    assert_nesting("1: jmp *(%rdi); inc %eax; jmp 1b; dec %eax; jnz 1b; ret", "1");

    /* Bytes that are no instruction end the search, and nothing is guessed after them. */
    assert_nesting("1: dec %eax; jnz 1b; .byte 6; 2: dec %eax; jnz 2b; ret", "1");
#else
    g_test_skip("this needs Zydis, and x86-64");
#endif
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/loops/arm/gcc", test_arm_gcc);
    test_add("/loops/arm/clang", test_arm_clang);
    test_add("/loops/arm/sve", test_arm_scalable_vectors);
    test_add("/loops/arm/unoptimised", test_arm_unoptimised);
    test_add("/loops/arm/library", test_arm_library);
    test_add("/loops/x86/library", test_x86_library);
    test_add("/loops/control-flow", test_control_flow);
    return g_test_run();
}
