/* Steps through real code one instruction at a time, and at each compares our stack with
 * libunwind's, frame for frame. */

#define UNW_LOCAL_ONLY

#include "collect/stack/unwind/unwinder.h"
#include "collect/runtime/modules/elf_file.h"
#include "collect/runtime/modules/modules.h"

#include <alloca.h>
#include <glib.h>
#include <libunwind.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define NOINLINE __attribute__((noinline))
#define KEEP(value) __asm__ volatile("" ::"r"(value) : "memory")

enum {
    TRAP_FLAG = 0x100,
    MAX_DEPTH = 256,
};

static Unwinder unwinder;
static volatile sig_atomic_t is_stepping;
static guint step_count;
static guint mismatch_count;
static uintptr_t first_mismatch;

static CodeAddress name_address(uintptr_t address)
{
    LoadedObject object;
    return loaded_object_at(address, &object) ? modules_locate(&object, address) : address;
}

static size_t ask_libunwind(ucontext_t *context, CodeAddress *frames)
{
    unw_cursor_t cursor;
    size_t depth = 0;
    gboolean was_interrupted = TRUE;

    unw_init_local2(&cursor, context, UNW_INIT_SIGNAL_FRAME);
    do {
        unw_word_t address = 0;
        unw_get_reg(&cursor, UNW_REG_IP, &address);
        frames[depth++] = name_address(was_interrupted ? address : address - 1);

        /* After the kernel's trampoline comes the code that the signal interrupted. */
        static const guint8 trampoline[] = {0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0, 0x0f, 0x05};
        was_interrupted = memcmp((void *)address, trampoline, sizeof trampoline) == 0 ||
                          memcmp((void *)(address - 7), trampoline, sizeof trampoline) == 0;
    } while (depth < MAX_DEPTH && unw_step(&cursor) > 0);
    return depth;
}

static void on_trap(int number, siginfo_t *info, void *data)
{
    ucontext_t *context = data;
    ucontext_t copy = *context;
    CodeAddress ours[MAX_DEPTH];
    CodeAddress theirs[MAX_DEPTH];

    size_t depth = unwinder_walk(&unwinder, context, ours, MAX_DEPTH);
    gboolean agree =
        depth == ask_libunwind(&copy, theirs) && memcmp(ours, theirs, depth * sizeof *ours) == 0;
    if (!agree && mismatch_count++ == 0)
        first_mismatch = context->uc_mcontext.gregs[REG_RIP];
    step_count++;

    greg_t *flags = &context->uc_mcontext.gregs[REG_EFL];
    *flags = is_stepping ? *flags | TRAP_FLAG : *flags & ~TRAP_FLAG;
}

static void step_through(void (*code)(void))
{
    is_stepping = TRUE;
    __asm__ volatile("int3");
    code();
    is_stepping = FALSE;
}

static void compare_all_through(gconstpointer code)
{
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, NULL);
    step_count = mismatch_count = 0;

    /* The second time, the rules come from the cache. */
    step_through((void (*)(void))code);
    step_through((void (*)(void))code);

    g_test_message("%u instructions; first mismatch at %p", step_count, (void *)first_mismatch);
    g_assert_cmpuint(step_count, >, 100);
    g_assert_cmpuint(mismatch_count, ==, 0);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static NOINLINE int fibonacci(int number)
{
    KEEP(number);
    return number < 2 ? number : fibonacci(number - 1) + fibonacci(number - 2);
}

static void plain_calls(void)
{
    KEEP(fibonacci(9));
}

static int compare_numbers(const void *first, const void *second)
{
    return *(const int *)first - *(const int *)second;
}

/* Through PLT entries, the loader's lazy binding, libc, a callback and the vDSO. */
static void library_calls(void)
{
    int numbers[] = {5, 3, 9, 1, 7, 2, 8};
    char text[64];
    struct timespec now;

    qsort(numbers, G_N_ELEMENTS(numbers), sizeof *numbers, compare_numbers);
    snprintf(text, sizeof text, "%d %.3f", numbers[0], 2.5);
    KEEP(text);
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
}

/* Both together make the compiler describe the frame by DWARF expressions. */
static NOINLINE void realign(size_t size)
{
    _Alignas(128) char aligned[128];
    KEEP(aligned);
    KEEP(alloca(size));
    KEEP(fibonacci(4));
}

static void realigned_stack(void)
{
    static volatile size_t size = 200;
    realign(size);
}

static void on_user_signal(int number)
{
    /* The kernel has cleared the flag for the handler. */
    __asm__ volatile("int3");
    plain_calls();
}

static void signal_on_own_stack(void)
{
    static char stack[256 * 1024];
    struct sigaction action = {.sa_handler = on_user_signal, .sa_flags = SA_ONSTACK};

    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGUSR1, &action, NULL);
    raise(SIGUSR1);
}

static size_t walk_from(uintptr_t address, uintptr_t stack, CodeAddress *frames)
{
    ucontext_t context = {0};
    for (int i = 0; i < NGREG; i++)
        context.uc_mcontext.gregs[i] = (greg_t)stack;
    context.uc_mcontext.gregs[REG_RIP] = (greg_t)address;
    return unwinder_walk(&unwinder, &context, frames, MAX_DEPTH);
}

static void test_wild_registers_end_in_the_marker(void)
{
    static const uintptr_t stacks[] = {0, 8, 4097, 0x10000, UINTPTR_MAX - 7};
    CodeAddress truncated = code_address_make(CAPTURE_MODULE_MARKER, CAPTURE_MARKER_TRUNCATED);
    CodeAddress frames[MAX_DEPTH];

    for (gsize i = 0; i < G_N_ELEMENTS(stacks); i++) {
        g_assert_cmpuint(walk_from((uintptr_t)fibonacci, stacks[i], frames), ==, 2);
        g_assert_cmpuint(frames[0], ==, name_address((uintptr_t)fibonacci));
        g_assert_cmpuint(frames[1], ==, truncated);
        g_assert_cmpuint(walk_from(stacks[i], stacks[i], frames), ==, 2);
        g_assert_cmpuint(frames[1], ==, truncated);
    }
}

static void test_a_stack_of_garbage_is_survived(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uintptr_t stack[512];
    CodeAddress frames[MAX_DEPTH];

    for (int round = 0; round < 2000; round++) {
        for (gsize i = 0; i < G_N_ELEMENTS(stack); i++)
            stack[i] = (uintptr_t)qsort + g_rand_int_range(random, -200000, 1200000);

        size_t depth = walk_from(stack[0], (uintptr_t)stack, frames);
        g_assert_cmpuint(depth, <=, MAX_DEPTH);
        g_assert_cmpuint(frames[0], ==, name_address(stack[0]));
    }
}

static void test_rows_outlast_neither_room_nor_generation(void)
{
    static RowCache cache;
    const uintptr_t last = 2 * ROW_CACHE_CAPACITY + 100;

    for (uintptr_t address = 1; address <= last; address++) {
        g_assert_null(row_cache_find(&cache, address, 1));
        row_cache_add(&cache, &(CachedRow){.address = address, .code = 7 * address});
    }
    for (uintptr_t address = last - 50; address <= last; address++)
        g_assert_cmpuint(row_cache_find(&cache, address, 1)->code, ==, 7 * address);
    g_assert_null(row_cache_find(&cache, 1, 1));

    g_assert_nonnull(row_cache_find(&cache, last - 1, 1));
    g_assert_null(row_cache_find(&cache, last, 2));
}

/* A coroutine's stack may go, and so is not taken for the thread's own. */
static void test_another_stack_is_not_trusted_again(void)
{
    CodeAddress truncated = code_address_make(CAPTURE_MODULE_MARKER, CAPTURE_MARKER_TRUNCATED);
    CodeAddress frames[MAX_DEPTH];
    size_t size = (size_t)getpagesize();
    void *stack = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    unwinder_adopt_stack(&unwinder);
    size_t depth = unwinder_walk_from_here(&unwinder, frames, MAX_DEPTH);
    g_assert_cmpuint(frames[depth - 1], !=, truncated);
    g_assert_cmpuint(walk_from((uintptr_t)fibonacci, (uintptr_t)stack, frames), ==, 1);

    g_assert_cmpint(munmap(stack, size), ==, 0);
    g_assert_cmpuint(walk_from((uintptr_t)fibonacci, (uintptr_t)stack, frames), ==, 2);
    g_assert_cmpuint(frames[1], ==, truncated);
}

/* The loader never looks at the sections, so a program with damaged ones still runs. */
static void test_misaligned_sections_are_refused(void)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    ElfFile file;
    g_assert_true(g_file_get_contents("/proc/self/exe", &bytes, &size, NULL));

    for (int shift = 0; shift < 2; shift++) {
        int copy = memfd_create("program", MFD_CLOEXEC);
        g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", copy);
        ((ElfW(Ehdr) *)bytes)->e_shoff -= shift;
        g_assert_cmpint(write(copy, bytes, size), ==, size);
        g_assert_cmpint(elf_file_open(&file, path), ==, shift == 0);
        close(copy);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/unwinder/plain-calls", plain_calls, compare_all_through);
    g_test_add_data_func("/unwinder/library-calls", library_calls, compare_all_through);
    g_test_add_data_func("/unwinder/realigned-stack", realigned_stack, compare_all_through);
    g_test_add_data_func("/unwinder/signal-on-own-stack", signal_on_own_stack, compare_all_through);
    g_test_add_func("/unwinder/wild-registers", test_wild_registers_end_in_the_marker);
    g_test_add_func("/unwinder/garbage-stack", test_a_stack_of_garbage_is_survived);
    g_test_add_func("/unwinder/row-cache", test_rows_outlast_neither_room_nor_generation);
    g_test_add_func("/unwinder/another-stack", test_another_stack_is_not_trusted_again);
    g_test_add_func("/unwinder/misaligned-sections", test_misaligned_sections_are_refused);
    return g_test_run();
}
