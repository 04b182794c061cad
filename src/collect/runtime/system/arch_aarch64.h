/* System calls, DWARF register numbers and signed return addresses on aarch64. */
#pragma once

#include <linux/audit.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/auxv.h>
#include <ucontext.h>

enum {
    ARCH_SMALLEST_PAGE_SIZE = 4096,
    ARCH_REGISTER_COUNT = 33,
    ARCH_FRAME_POINTER = 29,
    ARCH_LINK_REGISTER = 30,
    ARCH_STACK_POINTER = 31,
    ARCH_PROGRAM_COUNTER = 32,
    ARCH_CALLEE_SAVED_COUNT = 12, /* With the return address. */

    /* A call takes no stack here, so the stack pointer does not tell that it has returned. */
    ARCH_HAS_TRIGGERS = false,
};

#define ARCH_SYSTEM_CALL_INSTRUCTION 0xd4000001 /* svc #0 */

/* Returns a negated error number on failure, and touches no thread-local storage. */
static inline long arch_system_call(long number, const long arguments[6])
{
    register long call __asm__("x8") = number;
    register long first __asm__("x0") = arguments[0];
    register long second __asm__("x1") = arguments[1];
    register long third __asm__("x2") = arguments[2];
    register long fourth __asm__("x3") = arguments[3];
    register long fifth __asm__("x4") = arguments[4];
    register long sixth __asm__("x5") = arguments[5];

    __asm__ volatile("svc #0"
                     : "+r"(first)
                     : "r"(call), "r"(second), "r"(third), "r"(fourth), "r"(fifth), "r"(sixth)
                     : "memory");
    return first;
}

#define ARCH_SECCOMP_NAME AUDIT_ARCH_AARCH64

/* The kernel supplies the code that a handler returns to. */
#define ARCH_SIGNAL_RETURN_FLAG 0
#define ARCH_SIGNAL_RETURN NULL

/* No language runtime takes the thread register for itself here. */
static inline bool arch_has_thread_storage(void)
{
    return true;
}

static inline void arch_read_registers(const ucontext_t *context,
                                       uintptr_t registers[ARCH_REGISTER_COUNT])
{
    for (int i = 0; i <= ARCH_LINK_REGISTER; i++)
        registers[i] = context->uc_mcontext.regs[i];
    registers[ARCH_STACK_POINTER] = context->uc_mcontext.sp;
    registers[ARCH_PROGRAM_COUNTER] = context->uc_mcontext.pc;
}

/* What a handler has interrupted, if the kernel has just set that handler up; or else NULL. This
 * tells only for one that takes a context, which then lies on the stack, after the siginfo_t. */
static inline const ucontext_t *arch_context_before_handler(const ucontext_t *context)
{
    const mcontext_t *machine = &context->uc_mcontext;
    const siginfo_t *info = (const siginfo_t *)machine->regs[1];
    const ucontext_t *before = (const ucontext_t *)machine->regs[2];

    bool is_at_start = machine->regs[1] == machine->sp && (const void *)before == info + 1 &&
                       (uint64_t)info->si_signo == machine->regs[0] && before->uc_link == NULL &&
                       before->uc_flags == 0;
    return is_at_start ? before : NULL;
}

/* Pointer authentication signs a return address in its upper bits. This is xpaclri, which leaves
 * a plain address alone, and does nothing on processors that do not sign. */
static inline uintptr_t arch_plain_address(uintptr_t return_address)
{
    register uintptr_t link __asm__("x30") = return_address;
    __asm__("hint #7" : "+r"(link));
    return link;
}

/* The cheapest clock. Its rate is steady, and has to be measured. */
static inline uint64_t arch_ticks(void)
{
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}

/* The widest vectors that the processor has. The word is SVE's "rdvl x0, 1", which an assembler
 * takes only when it is told of SVE. */
static inline uint32_t arch_vector_bits(void)
{
    if ((getauxval(AT_HWCAP) & HWCAP_SVE) == 0)
        return 128;

    register uint64_t bytes __asm__("x0");
    __asm__ volatile(".inst 0x04bf5020" : "=r"(bytes));
    return (uint32_t)bytes * 8;
}

/* Those that a walk of the stack needs, as they are at this point of the calling function. */
static inline __attribute__((always_inline)) void
arch_take_registers(uintptr_t registers[ARCH_REGISTER_COUNT])
{
    __asm__ volatile("stp x19, x20, [%0, 19*8]\n\t"
                     "stp x21, x22, [%0, 21*8]\n\t"
                     "stp x23, x24, [%0, 23*8]\n\t"
                     "stp x25, x26, [%0, 25*8]\n\t"
                     "stp x27, x28, [%0, 27*8]\n\t"
                     "stp x29, x30, [%0, 29*8]\n\t"
                     "mov x16, sp\n\t"
                     "adr x17, .\n\t"
                     "stp x16, x17, [%0, 31*8]"
                     :
                     : "r"(registers)
                     : "x16", "x17", "memory");
}

/* Both for a thread that has stopped at a function's first instruction. */
static inline uintptr_t arch_return_address_at_entry(const ucontext_t *context)
{
    return context->uc_mcontext.regs[ARCH_LINK_REGISTER];
}

static inline uintptr_t arch_stack_pointer_after_return(const ucontext_t *context)
{
    return context->uc_mcontext.sp;
}
