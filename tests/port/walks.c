/* Interrupts real code at random, and compares each of our stacks with libgcc's. It needs neither
 * GLib nor single steps, so that it also runs cross-compiled under an emulator. */

#include "collect/runtime/modules/modules.h"
#include "collect/stack/unwind/unwinder.h"
#include "tap.h"

#include <alloca.h>
#include <inttypes.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unwind.h>

#define NOINLINE __attribute__((noinline))
#define KEEP(value) __asm__ volatile("" ::"r"(value) : "memory")

enum {
    MAX_DEPTH = 64,
    INTERRUPTS_PER_CASE = 1000,
    PAUSE_MICROSECONDS = 150,
};

typedef struct {
    CodeAddress frames[MAX_DEPTH];
    size_t depth;
} Stack;

static Unwinder unwinder;
static Stack outer; /* The callers of the function that runs a case. */
static volatile sig_atomic_t interrupt_count;
static unsigned compared_count;
static unsigned wrong_count;
static Stack first_wrong;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *data)
{
    Stack *stack = data;
    int was_interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(frame, &was_interrupted);

    if (address == 0 || stack->depth == MAX_DEPTH)
        return _URC_END_OF_STACK;
    stack->frames[stack->depth++] = modules_locate_address(was_interrupted ? address : address - 1);
    return _URC_NO_REASON;
}

static bool ends_with(const Stack *stack, const Stack *end)
{
    return stack->depth >= end->depth && memcmp(stack->frames + stack->depth - end->depth,
                                                end->frames, end->depth * sizeof *end->frames) == 0;
}

static sigjmp_buf after_crash;

static void on_crash(int number)
{
    siglongjmp(after_crash, 1);
}

/* On aarch64 libgcc crashes on the tables of lazy binding, and now and then in a signal's frame. */
static void walk_with_libgcc(Stack *stack)
{
    signal(SIGSEGV, on_crash);
    if (sigsetjmp(after_crash, 1) == 0)
        _Unwind_Backtrace(add_frame, stack);
    else
        stack->depth = 0;
    signal(SIGSEGV, SIG_DFL);
}

/* libgcc starts in the handler, and gets lost in code without tables. We must not. */
static bool is_right(const Stack *ours, const ucontext_t *context)
{
    uintptr_t registers[ARCH_REGISTER_COUNT];
    arch_read_registers(context, registers);
    if (ours->frames[0] != modules_locate_address(registers[ARCH_PROGRAM_COUNTER]) ||
        !ends_with(ours, &outer))
        return false;

    Stack theirs = {0};
    walk_with_libgcc(&theirs);
    if (!ends_with(&theirs, &outer))
        return true;
    compared_count++;
    return ends_with(&theirs, ours);
}

static void interrupt_soon(void)
{
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = PAUSE_MICROSECONDS}, NULL);
}

static void on_interrupt(int number, siginfo_t *info, void *context)
{
    Stack ours;
    ours.depth = unwinder_walk(&unwinder, context, ours.frames, MAX_DEPTH);
    if (!is_right(&ours, context) && wrong_count++ == 0)
        first_wrong = ours;
    if (++interrupt_count < INTERRUPTS_PER_CASE)
        interrupt_soon();
}

static NOINLINE void check_all_through(const char *name, void (*code)(void))
{
    Stack here = {0};
    _Unwind_Backtrace(add_frame, &here);
    outer.depth = here.depth - 1;
    memcpy(outer.frames, here.frames + 1, outer.depth * sizeof *outer.frames);

    interrupt_count = 0;
    compared_count = wrong_count = 0;
    interrupt_soon();
    while (interrupt_count < INTERRUPTS_PER_CASE)
        code();

    printf("# %u of %d stacks are wrong; libgcc could follow %u\n", wrong_count, interrupt_count,
           compared_count);
    for (size_t i = 0; wrong_count > 0 && i < first_wrong.depth; i++)
        printf("#   %#" PRIx64 "\n", first_wrong.frames[i]);
    tap_report(name, wrong_count == 0 && compared_count > INTERRUPTS_PER_CASE / 10);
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

static int compare_texts(const void *first, const void *second)
{
    return strcmp(first, second);
}

/* Through PLT entries, libc, a callback and the vDSO. */
static void library_calls(void)
{
    char texts[][2] = {"e", "c", "i", "a", "g"};
    struct timespec now;

    qsort(texts, sizeof texts / sizeof *texts, sizeof *texts, compare_texts);
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
}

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
    KEEP(fibonacci(14));
}

static void signal_on_own_stack(void)
{
    raise(SIGUSR1);
}

static NOINLINE void check_walk_from_here(void)
{
    Stack ours;
    Stack theirs = {0};
    Stack callers;
    ours.depth = unwinder_walk_from_here(&unwinder, ours.frames, MAX_DEPTH);
    _Unwind_Backtrace(add_frame, &theirs);

    callers.depth = theirs.depth - 1;
    memcpy(callers.frames, theirs.frames + 1, callers.depth * sizeof *callers.frames);
    tap_report("from-here", callers.depth > 0 && ends_with(&ours, &callers));
}

int main(void)
{
    static char stack[256 * 1024];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_user_signal, .sa_flags = SA_ONSTACK},
              NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_sigaction = on_interrupt, .sa_flags = SA_SIGINFO},
              NULL);

    check_all_through("plain-calls", plain_calls);
    check_all_through("library-calls", library_calls);
    check_all_through("realigned-stack", realigned_stack);
    check_all_through("signal-on-own-stack", signal_on_own_stack);
    check_walk_from_here();
    return tap_finish();
}
