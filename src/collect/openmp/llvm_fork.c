/* Stands in front of __kmpc_fork_call, by which clang's code forks a region, to see its body.
 * The call has an argument for each shared variable, and only a jump can pass them all on. */

#include "collect/openmp/ompt.h"
#include "collect/openmp/openmp.h"
#include "collect/openmp/target.h"
#include "collect/runtime/next_functions.h"

/* `caller_stack` is the stack pointer before the call, where the runtime's frame will begin. */
static __attribute__((used)) void *prepare_fork(const void *body, const char *caller_stack)
{
    GompTarget target =
        target_of_call(LLVM_NUMBER_OF___kmpc_fork_call, body, openmp_own_participant());
    ompt_announce_fork(body, caller_stack - 1);
    return target.function;
}

/* Each keeps the argument registers around prepare_fork(). The body is the third argument, and none
 * is a floating-point number. */
/* clang-format off */
#if defined(__x86_64__)
#define PUSH(name) "push %" name "\n .cfi_adjust_cfa_offset 8\n"
#define POP(name) "pop %" name "\n .cfi_adjust_cfa_offset -8\n"
#define INSTRUCTIONS \
    "endbr64\n" \
    PUSH("rax") PUSH("rdi") PUSH("rsi") PUSH("rdx") PUSH("rcx") PUSH("r8") PUSH("r9") \
    "mov %rdx, %rdi\n" \
    "lea 64(%rsp), %rsi\n" \
    "call prepare_fork\n" \
    "mov %rax, %r11\n" \
    POP("r9") POP("r8") POP("rcx") POP("rdx") POP("rsi") POP("rdi") POP("rax") \
    "jmp *%r11\n"
#elif defined(__aarch64__)
#define PUSH(pair) "stp " pair ", [sp, -16]!\n .cfi_adjust_cfa_offset 16\n"
#define POP(pair) "ldp " pair ", [sp], 16\n .cfi_adjust_cfa_offset -16\n"
#define INSTRUCTIONS \
    "hint 34 /* bti c */\n" \
    PUSH("x29, x30") ".cfi_offset x30, -8\n" \
    PUSH("x0, x1") PUSH("x2, x3") PUSH("x4, x5") PUSH("x6, x7") \
    "mov x0, x2\n" \
    "add x1, sp, 80\n" \
    "bl prepare_fork\n" \
    "mov x16, x0\n" \
    POP("x6, x7") POP("x4, x5") POP("x2, x3") POP("x0, x1") \
    POP("x29, x30") ".cfi_restore x30\n" \
    "br x16\n"
#endif

__asm__(".pushsection .text\n"
        ".globl versioned_fork_call\n"
        ".type versioned_fork_call, %function\n"
        ".p2align 4\n"
        "versioned_fork_call:\n"
        ".cfi_startproc\n"
        INSTRUCTIONS
        ".cfi_endproc\n"
        ".size versioned_fork_call, . - versioned_fork_call\n"
        ".popsection");
/* clang-format on */

EXPORT_AS_VERSION(versioned_fork_call, __kmpc_fork_call, LLVM_VERSION);
