#include "collect/runtime/unprofiled.h"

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

static struct {
    atomic_int state;
    char name[UNPROFILED_NAME_SIZE];
} mailboxes[MAILBOX_COUNT];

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
        if (!atomic_compare_exchange_strong(&mailboxes[i].state, &empty, MAILBOX_FILLING))
            continue;

        size_t length = strnlen(program, UNPROFILED_NAME_SIZE - 1);
        memcpy(mailboxes[i].name, program, length);
        mailboxes[i].name[length] = '\0';
        atomic_store(&mailboxes[i].state, MAILBOX_FULL);
        return;
    }
}

bool unprofiled_take(char name[UNPROFILED_NAME_SIZE])
{
    for (size_t i = 0; i < MAILBOX_COUNT; i++) {
        if (atomic_load(&mailboxes[i].state) == MAILBOX_FULL) {
            memcpy(name, mailboxes[i].name, UNPROFILED_NAME_SIZE);
            atomic_store(&mailboxes[i].state, MAILBOX_EMPTY);
            return true;
        }
    }
    return false;
}

void unprofiled_forget(void)
{
    for (size_t i = 0; i < MAILBOX_COUNT; i++)
        atomic_store(&mailboxes[i].state, MAILBOX_EMPTY);
}
