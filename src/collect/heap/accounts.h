/* An account holds the bytes that one stack of one thread has allocated. Together the accounts also
 * remember how they stood at the highest level since the writer thread last read them, so that no
 * peak is missed however brief. All of it needs the heap's lock, except where noted. */
#pragma once

#include "collect/stack/metrics.h"

typedef struct {
    int64_t blocks;
    int64_t bytes;
    int64_t untouched_bytes;
} HeapAmount;

typedef struct StackPiece StackPiece;

/* What the writer thread has read of an account. Only that thread uses it, and without the lock. */
typedef struct {
    struct Account *next;
    HeapAmount until_peak;
    HeapAmount after_peak;
    HeapAmount allocated;
    uint32_t frame;
    uint32_t frame_epoch;
} AccountChange;

typedef struct Account {
    struct Account *next_in_bucket;
    struct Account *next_changed;
    bool is_changed;

    /* These never change. */
    uint64_t key;
    uint32_t tid;
    uint32_t kind; /* A CaptureHeapKind. */
    size_t depth;
    StackPiece *stack;

    HeapAmount live;
    HeapAmount allocated; /* Since it was last read. */
    HeapAmount last_read;

    /* Its first change after a new peak saves how it stood then. */
    HeapAmount at_peak;
    uint64_t peak_serial;

    AccountChange change;
} Account;

/* One that has no bytes may be closed at the next reading. NULL if memory has run out. */
Account *accounts_open(CallStack stack, uint32_t tid, uint32_t kind);

void account_add(Account *account, HeapAmount amount);

/* After changes that may have raised the level, and before the lock is given up. */
void accounts_time_peak(void);

/* These two need no lock. */
uint64_t accounts_live_bytes(void);
uint64_t accounts_peak_bytes(void);

typedef struct {
    Account *first_changed; /* They are linked by `change.next`. */
    uint64_t peak_boot_ns;  /* 0 if the level has not risen. */
} AccountsReading;

AccountsReading accounts_read(void);

/* Once the reading has been written. */
void accounts_close_empty(AccountsReading reading);

/* Needs no lock for an account of a reading. `frames` has room for its depth. */
void account_copy_stack(const Account *account, CodeAddress *frames);

/* In the child of a fork. */
void accounts_forget(void);
