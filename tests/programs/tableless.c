/* Spends its time in routines that the tests build without .eh_frame, or that are assembly. */

#include "work.h"

#include <alloca.h>

void in_assembly(long turns);
void in_plain_assembly(long turns);

#ifdef __x86_64__
/* As OpenBLAS's kernels: it keeps the stack pointer in rbx, changes rbp, and leaves the return
 * addresses of earlier calls in a buffer that it does not clear. */
__asm__(".text\n"
        ".globl in_assembly\n"
        ".type in_assembly, @function\n"
        "in_assembly:\n"
        "    subq $96, %rsp\n"
        "    movq %rbx, (%rsp)\n"
        "    movq %rbp, 8(%rsp)\n"
        "    pxor %xmm0, %xmm0\n"
        "    movq %rsp, %rbx\n"
        "    subq $28800, %rsp\n"
        "    andq $-4096, %rsp\n"
        "    movq %rdi, %rbp\n"
        "1:  decq %rbp\n"
        "    jnz 1b\n"
        "    movq %rbx, %rsp\n"
        "    movq (%rsp), %rbx\n"
        "    movq 8(%rsp), %rbp\n"
        "    addq $96, %rsp\n"
        "    ret\n"
        ".size in_assembly, . - in_assembly\n"
        /* Without a type or a size, and with an early return. */
        ".globl in_plain_assembly\n"
        "in_plain_assembly:\n"
        "    pushq %rbp\n"
        "    pushq %r12\n"
        "    testq %rdi, %rdi\n"
        "    jnz 2f\n"
        "    popq %r12\n"
        "    popq %rbp\n"
        "    ret\n"
        "2:  movq %rdi, %rbp\n"
        "3:  decq %rbp\n"
        "    jnz 3b\n"
        "    popq %r12\n"
        "    popq %rbp\n"
        "    ret\n");
#endif

static NOINLINE void leaf(void)
{
    WORK_FOR(0.15);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static NOINLINE void descend(int depth, void (*work)(void))
{
    char *volatile buffer = alloca(100 + depth);
    buffer[0] = 0;
    if (depth > 0)
        descend(depth - 1, work);
    else
        work();
    KEEP_FRAME();
}

static void compiled(void)
{
    descend(3, leaf);
    KEEP_FRAME();
}

#ifdef __x86_64__
static void do_nothing(void)
{
}

static NOINLINE void calls_assembly(void)
{
    descend(50, do_nothing);
    for (double end = cpu_seconds() + 0.3; cpu_seconds() < end;) {
        in_assembly(3000000);
        in_plain_assembly(3000000);
    }
}

static void assembly(void)
{
    descend(1, calls_assembly);
    KEEP_FRAME();
}
#endif

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"compiled", compiled},
#ifdef __x86_64__
        {"assembly", assembly},
#endif
        {0},
    };
    return run_scenario(scenarios, argc, argv);
}
