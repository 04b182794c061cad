/* Gives each sampled thread a stack for signals, since its own, or a coroutine's, may have too
 * little left. The program goes on seeing only the signal stack that it has set up itself. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* Kept for the next thread. All zeros to begin with. */
typedef struct {
    char *memory;
    size_t size;
} SignalStack;

/* Both on the thread itself. Taking it back fails while a handler is running on it. */
void signal_stack_lend(SignalStack *stack);
bool signal_stack_take_back(void);

/* Takes the place of sigaltstack() for the program. Returns 0 or an error number. */
int signal_stack_change(const stack_t *wanted, stack_t *old);
