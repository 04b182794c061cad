#include "collect/runtime/unprofiled.h"

#include "collect/runtime/system/kernel.h"
#include "format/run_layout.h"

#include <stdatomic.h>
#include <string.h>

enum {
    MAILBOX_COUNT = 16, /* Between two passes of the writer thread. Any beyond are not named. */
};

typedef enum {
    MAILBOX_EMPTY,
    MAILBOX_FILLING,
    MAILBOX_FULL,
} MailboxState;

static atomic_int states[MAILBOX_COUNT];
static LARGE_VARIABLE char names[MAILBOX_COUNT][UNPROFILED_NAME_SIZE];

static bool passes_collector_on(char *const environment[])
{
    static const char prefix[] = "LD_PRELOAD=";

    for (; environment != NULL && *environment != NULL; environment++) {
        if (strncmp(*environment, prefix, sizeof prefix - 1) == 0)
            return strstr(*environment, RUN_COLLECTOR_STEM) != NULL;
    }
    return false;
}

void unprofiled_check(const char *program, char *const environment[])
{
    if (passes_collector_on(environment))
        return;

    for (size_t i = 0; i < MAILBOX_COUNT; i++) {
        int empty = MAILBOX_EMPTY;
        if (!atomic_compare_exchange_strong(&states[i], &empty, MAILBOX_FILLING))
            continue;

        size_t length = strnlen(program, UNPROFILED_NAME_SIZE - 1);
        memcpy(names[i], program, length);
        names[i][length] = '\0';
        atomic_store(&states[i], MAILBOX_FULL);
        return;
    }
}

bool unprofiled_take(char name[UNPROFILED_NAME_SIZE])
{
    for (size_t i = 0; i < MAILBOX_COUNT; i++) {
        if (atomic_load(&states[i]) == MAILBOX_FULL) {
            memcpy(name, names[i], UNPROFILED_NAME_SIZE);
            atomic_store(&states[i], MAILBOX_EMPTY);
            return true;
        }
    }
    return false;
}

void unprofiled_forget(void)
{
    for (size_t i = 0; i < MAILBOX_COUNT; i++)
        atomic_store(&states[i], MAILBOX_EMPTY);
}
