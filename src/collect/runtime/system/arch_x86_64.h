/* System calls and DWARF register numbers on x86-64. */
#pragma once

#include <cpuid.h>
#include <linux/audit.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

enum {
    ARCH_SMALLEST_PAGE_SIZE = 4096,
    ARCH_REGISTER_COUNT = 17,
    ARCH_FRAME_POINTER = 6,
    ARCH_STACK_POINTER = 7,
    ARCH_PROGRAM_COUNTER = 16,
    ARCH_CALLEE_SAVED_COUNT = 7, /* With the return address. */
    ARCH_HAS_TRIGGERS = true,
};

/* Returns a negated error number on failure, and touches no thread-local storage. */
static inline long arch_system_call(long number, const long arguments[6])
{
    register long fourth __asm__("r10") = arguments[3];
    register long fifth __asm__("r8") = arguments[4];
    register long sixth __asm__("r9") = arguments[5];
    long result;

    __asm__ volatile("syscall"
                     : "=a"(result)
                     : "0"(number), "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]),
                       "r"(fourth), "r"(fifth), "r"(sixth)
                     : "rcx", "r11", "memory");
    return result;
}

#define ARCH_SECCOMP_NAME AUDIT_ARCH_X86_64

/* Where a handler that is installed without libc returns to. The kernel has none of its own here.
 */
#define ARCH_SIGNAL_RETURN_FLAG 0x04000000 /* SA_RESTORER */
#define ARCH_SIGNAL_RETURN arch_return_from_signal

__attribute__((naked, unused)) static void arch_return_from_signal(void)
{
    __asm__("movq $15, %rax\n\t" /* rt_sigreturn */
            "syscall");
}

/* Go without cgo takes the thread register for itself. glibc's block points to itself twice. */
static inline bool arch_has_thread_storage(void)
{
    uintptr_t block;
    uintptr_t self;
    __asm__ volatile("movq %%fs:0, %0\n\t"
                     "movq %%fs:16, %1"
                     : "=r"(block), "=r"(self));
    return block != 0 && block == self;
}

static inline void arch_read_registers(const ucontext_t *context,
                                       uintptr_t registers[ARCH_REGISTER_COUNT])
{
    static const uint8_t in_dwarf_order[ARCH_REGISTER_COUNT] = {
        REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
        REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP,
    };

    for (int i = 0; i < ARCH_REGISTER_COUNT; i++)
        registers[i] = (uintptr_t)context->uc_mcontext.gregs[in_dwarf_order[i]];
}

/* What a handler has interrupted, if the kernel has just set that handler up; or else NULL. Its
 * arguments then point into the signal frame, which begins at the stack pointer. */
static inline const ucontext_t *arch_context_before_handler(const ucontext_t *context)
{
    enum {
        KERNEL_CONTEXT_SIZE = 304,
    };
    const greg_t *registers = context->uc_mcontext.gregs;
    const ucontext_t *before = (const ucontext_t *)registers[REG_RDX];

    bool is_at_start = registers[REG_RDX] == registers[REG_RSP] + (greg_t)sizeof(uintptr_t) &&
                       registers[REG_RSI] == registers[REG_RDX] + KERNEL_CONTEXT_SIZE &&
                       registers[REG_RAX] == 0 && before->uc_link == NULL &&
                       before->uc_flags == context->uc_flags;
    return is_at_start ? before : NULL;
}

/* Return addresses are not signed here. */
static inline uintptr_t arch_plain_address(uintptr_t return_address)
{
    return return_address;
}

/* The cheapest clock. Its rate is steady, and has to be measured. */
static inline uint64_t arch_ticks(void)
{
    return __builtin_ia32_rdtsc();
}

/* The widest vectors that the processor has, and the kernel saves. */
static inline uint32_t arch_vector_bits(void)
{
    enum {
        SAVES_YMM = 0x06,
        SAVES_ZMM = 0xe6,
        EXTENDED_FEATURES = 7
    };
    unsigned eax, ebx, ecx, edx;

    __cpuid(1, eax, ebx, ecx, edx);
    if ((ecx & bit_OSXSAVE) == 0 || (ecx & bit_AVX) == 0)
        return 128;

    unsigned saved;
    __asm__("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));
    __cpuid_count(EXTENDED_FEATURES, 0, eax, ebx, ecx, edx);
    if ((saved & SAVES_ZMM) == SAVES_ZMM && (ebx & bit_AVX512F) != 0)
        return 512;
    return (saved & SAVES_YMM) == SAVES_YMM ? 256 : 128;
}

/* Those that a walk of the stack needs, as they are at this point of the calling function. */
static inline __attribute__((always_inline)) void
arch_take_registers(uintptr_t registers[ARCH_REGISTER_COUNT])
{
    __asm__ volatile("movq %%rbx, 3*8(%0)\n\t"
                     "movq %%rbp, 6*8(%0)\n\t"
                     "movq %%rsp, 7*8(%0)\n\t"
                     "movq %%r12, 12*8(%0)\n\t"
                     "movq %%r13, 13*8(%0)\n\t"
                     "movq %%r14, 14*8(%0)\n\t"
                     "movq %%r15, 15*8(%0)\n\t"
                     "leaq 0(%%rip), %%rax\n\t"
                     "movq %%rax, 16*8(%0)\n\t"
                     "nop"
                     :
                     : "r"(registers)
                     : "rax", "memory");
}

/* Both for a thread that has stopped at a function's first instruction. */
static inline uintptr_t arch_return_address_at_entry(const ucontext_t *context)
{
    return *(const uintptr_t *)context->uc_mcontext.gregs[REG_RSP];
}

static inline uintptr_t arch_stack_pointer_after_return(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[REG_RSP] + sizeof(uintptr_t);
}
