#include "collect/runtime/signals/signal_stack.h"

#include "collect/runtime/collector.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/system/slot_pool.h"

#include <sys/auxv.h>
#include <sys/mman.h>

enum {
    /* Ours needs a few pages. The rest is for the program's handlers that ask for a signal stack.
     */
    STACK_SIZE = 2 * 1024 * 1024,
    GUARD_SIZE = 64 * 1024,

    /* A smaller one may not hold our handler on top of one of the program's. */
    SMALLEST_SHARED_SIZE = 64 * 1024,
};

static THREAD_LOCAL stack_t ours;

/* What the program believes to be in use while ours is. */
static THREAD_LOCAL stack_t pretended;

static stack_t ask_kernel(void)
{
    stack_t current = {0};
    KERNEL_CALL_FOR_PROGRAM(SYS_sigaltstack, 0, (long)&current);
    return current;
}

static int install(const stack_t *stack)
{
    return (int)-KERNEL_CALL_FOR_PROGRAM(SYS_sigaltstack, (long)stack, 0);
}

static bool is_ours(stack_t stack)
{
    return ours.ss_sp != NULL && stack.ss_sp == ours.ss_sp;
}

static bool is_enough(stack_t stack)
{
    return !(stack.ss_flags & SS_DISABLE) && stack.ss_size >= SMALLEST_SHARED_SIZE;
}

/* A frame can be larger than a page, and step over a guard of one. */
static size_t guard_size(size_t stack_size)
{
    return stack_size == STACK_SIZE ? GUARD_SIZE : getauxval(AT_PAGESZ);
}

void signal_stack_lend(SignalStack *stack)
{
    if (stack->memory == NULL) {
        stack->size = slot_pool_space_is_limited() ? SMALLEST_SHARED_SIZE : STACK_SIZE;
        stack->memory = kernel_reserve(guard_size(stack->size) + stack->size);
        if (stack->memory == NULL)
            return;
        KERNEL_CALL(SYS_mprotect, (long)stack->memory, guard_size(stack->size), PROT_NONE);
    }

    /* After a fork inside a handler, the one from before is still in use. */
    stack_t current = ask_kernel();
    if (is_ours(current))
        return;

    ours = (stack_t){.ss_sp = stack->memory + guard_size(stack->size), .ss_size = stack->size};
    pretended = current;
    if (!is_enough(current))
        install(&ours);
}

bool signal_stack_take_back(void)
{
    if (is_ours(ask_kernel()) && install(&pretended) != 0)
        return false;
    ours = (stack_t){0};
    return true;
}

int signal_stack_change(const stack_t *wanted, stack_t *old)
{
    stack_t before = ask_kernel();
    if (is_ours(before)) {
        int is_on_it = before.ss_flags & SS_ONSTACK;
        before = pretended;
        before.ss_flags |= before.ss_flags & SS_DISABLE ? 0 : is_on_it;
    }

    /* The kernel is the judge of whether the wish is valid. */
    uint64_t mask = kernel_block_signals();
    int error = wanted != NULL ? install(wanted) : 0;
    if (wanted != NULL && error == 0 && ours.ss_sp != NULL && !is_enough(*wanted)) {
        pretended = ask_kernel();
        install(&ours);
    }
    kernel_restore_signals(mask);

    if (error == 0 && old != NULL)
        *old = before;
    return error;
}
