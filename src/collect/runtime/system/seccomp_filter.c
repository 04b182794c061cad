#include "collect/runtime/system/seccomp_filter.h"

#include "collect/runtime/system/arch.h"

#include <alloca.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>

/* The accumulator before an instruction. Jumps only go forward, so one pass finds them all. */
typedef struct {
    uint32_t value;
    bool is_known;
    bool is_reached;
} Accumulator;

static const Accumulator unknown = {.is_reached = true};

static Accumulator known(uint32_t value)
{
    return (Accumulator){.value = value, .is_known = true, .is_reached = true};
}

static Accumulator load(struct sock_filter instruction, long call)
{
    if (BPF_MODE(instruction.code) == BPF_IMM)
        return known(instruction.k);
    if (BPF_MODE(instruction.code) != BPF_ABS)
        return unknown;

    if (instruction.k == offsetof(struct seccomp_data, nr))
        return known((uint32_t)call);
    if (instruction.k == offsetof(struct seccomp_data, arch))
        return known(ARCH_SECCOMP_NAME);
    return unknown;
}

static bool holds(struct sock_filter comparison, uint32_t value)
{
    switch (BPF_OP(comparison.code)) {
    case BPF_JEQ:
        return value == comparison.k;
    case BPF_JGT:
        return value > comparison.k;
    case BPF_JGE:
        return value >= comparison.k;
    default:
        return (value & comparison.k) != 0;
    }
}

static SeccompVerdict verdict_of(uint32_t result)
{
    switch (result & SECCOMP_RET_ACTION_FULL) {
    case SECCOMP_RET_ALLOW:
    case SECCOMP_RET_LOG:
        return SECCOMP_ALLOWS;
    case SECCOMP_RET_ERRNO:
        return SECCOMP_REFUSES;
    default:
        /* A supervisor or a handler of SIGSYS would not expect our calls either. */
        return SECCOMP_KILLS;
    }
}

/* `following` are those of the `count` instructions after this one. */
static void go_on(Accumulator *following, size_t count, size_t skipped, Accumulator accumulator)
{
    if (skipped >= count)
        return;

    Accumulator *target = &following[skipped];
    bool agrees = target->is_known && accumulator.is_known && target->value == accumulator.value;
    *target = !target->is_reached || agrees ? accumulator : unknown;
}

static void jump(struct sock_filter instruction, Accumulator accumulator, Accumulator *following,
                 size_t count)
{
    if (BPF_OP(instruction.code) == BPF_JA) {
        go_on(following, count, instruction.k, accumulator);
        return;
    }

    bool is_decided = accumulator.is_known && BPF_SRC(instruction.code) == BPF_K;
    if (!is_decided || holds(instruction, accumulator.value))
        go_on(following, count, instruction.jt, accumulator);
    if (!is_decided || !holds(instruction, accumulator.value))
        go_on(following, count, instruction.jf, accumulator);
}

static SeccompVerdict step(struct sock_filter instruction, long call, Accumulator *here,
                           size_t following_count)
{
    Accumulator after = unknown;

    switch (BPF_CLASS(instruction.code)) {
    case BPF_RET:
        if (BPF_RVAL(instruction.code) == BPF_K)
            return verdict_of(instruction.k);
        return here->is_known ? verdict_of(here->value) : SECCOMP_KILLS;
    case BPF_JMP:
        jump(instruction, *here, here + 1, following_count);
        return SECCOMP_ALLOWS;
    case BPF_LD:
        after = load(instruction, call);
        break;
    default:
        if (instruction.code == (BPF_ALU | BPF_AND | BPF_K) && here->is_known)
            after = known(here->value & instruction.k);
    }
    go_on(here + 1, following_count, 0, after);
    return SECCOMP_ALLOWS;
}

SeccompVerdict seccomp_filter_judge(const struct sock_fprog *filter, long call)
{
    if (filter->len == 0 || filter->len > BPF_MAXINSNS)
        return SECCOMP_ALLOWS;

    Accumulator *before = alloca(filter->len * sizeof *before);
    memset(before, 0, filter->len * sizeof *before);
    before[0] = known(0);

    SeccompVerdict worst = SECCOMP_ALLOWS;
    for (size_t i = 0; i < filter->len; i++) {
        if (!before[i].is_reached)
            continue;
        SeccompVerdict verdict = step(filter->filter[i], call, &before[i], filter->len - i - 1);
        worst = verdict > worst ? verdict : worst;
    }
    return worst;
}
