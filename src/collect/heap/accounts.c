#include "collect/heap/accounts.h"

#include "collect/heap/record_pool.h"
#include "collect/runtime/system/hash.h"

#include <stdatomic.h>
#include <string.h>

enum {
    BUCKET_BITS = 12,
    FRAMES_PER_PIECE = 15,

    /* So many stay open even when empty, since the stacks of temporaries come again. */
    ACCOUNTS_KEPT = 512,
};

struct StackPiece {
    StackPiece *next;
    CodeAddress frames[FRAMES_PER_PIECE];
};

static RecordPool accounts = {sizeof(Account)};
static RecordPool pieces = {sizeof(StackPiece)};
static Account *buckets[1 << BUCKET_BITS];
static Account *first_changed;
static size_t open_count;

static _Atomic uint64_t live_bytes;
static _Atomic uint64_t peak_bytes;

/* The highest level since the last reading. */
static struct {
    uint64_t bytes;
    uint64_t boot_ns;
    uint64_t serial;
} recent_peak;

/* With 64 bits, two stacks of one process will not share a key. */
static uint64_t key_of(CallStack stack, uint32_t tid, uint32_t kind)
{
    uint64_t key = hash_mix(0, (uint64_t)tid << 32 | kind);
    for (size_t i = 0; i < stack.depth; i++)
        key = hash_mix(key, stack.frames[i]);
    return key;
}

static size_t frames_in_piece(size_t depth, size_t first)
{
    return depth - first < FRAMES_PER_PIECE ? depth - first : FRAMES_PER_PIECE;
}

static void release(Account *account)
{
    while (account->stack != NULL) {
        StackPiece *piece = account->stack;
        account->stack = piece->next;
        record_pool_release(&pieces, piece);
    }
    record_pool_release(&accounts, account);
}

static bool keep_stack(Account *account, CallStack stack)
{
    StackPiece **link = &account->stack;

    for (size_t first = 0; first < stack.depth; first += FRAMES_PER_PIECE) {
        StackPiece *piece = record_pool_take(&pieces);
        if (piece == NULL)
            return false;

        piece->next = NULL;
        memcpy(piece->frames, stack.frames + first,
               frames_in_piece(stack.depth, first) * sizeof *stack.frames);
        *link = piece;
        link = &piece->next;
    }
    return true;
}

void account_copy_stack(const Account *account, CodeAddress *frames)
{
    size_t first = 0;
    for (const StackPiece *piece = account->stack; piece != NULL; piece = piece->next) {
        memcpy(frames + first, piece->frames,
               frames_in_piece(account->depth, first) * sizeof *frames);
        first += FRAMES_PER_PIECE;
    }
}

static Account **find_link(uint64_t key)
{
    Account **link = &buckets[hash_to_bits(key, BUCKET_BITS)];
    while (*link != NULL && (*link)->key != key)
        link = &(*link)->next_in_bucket;
    return link;
}

static void note_change(Account *account)
{
    if (account->is_changed)
        return;
    account->is_changed = true;
    account->next_changed = first_changed;
    first_changed = account;
}

Account *accounts_open(CallStack stack, uint32_t tid, uint32_t kind)
{
    uint64_t key = key_of(stack, tid, kind);
    Account **link = find_link(key);
    if (*link != NULL)
        return *link;

    Account *account = record_pool_take(&accounts);
    if (account == NULL)
        return NULL;

    *account = (Account){.key = key, .tid = tid, .kind = kind, .depth = stack.depth};
    if (!keep_stack(account, stack)) {
        release(account);
        return NULL;
    }
    open_count++;
    note_change(account);
    return *link = account;
}

static HeapAmount difference(HeapAmount after, HeapAmount before)
{
    return (HeapAmount){after.blocks - before.blocks, after.bytes - before.bytes,
                        after.untouched_bytes - before.untouched_bytes};
}

static HeapAmount held_at_peak(const Account *account)
{
    return account->peak_serial == recent_peak.serial ? account->at_peak : account->live;
}

void account_add(Account *account, HeapAmount amount, uint64_t boot_ns)
{
    account->at_peak = held_at_peak(account);
    account->peak_serial = recent_peak.serial;
    account->live.blocks += amount.blocks;
    account->live.bytes += amount.bytes;
    account->live.untouched_bytes += amount.untouched_bytes;
    note_change(account);

    uint64_t level = accounts_live_bytes() + (uint64_t)amount.bytes;
    atomic_store_explicit(&live_bytes, level, memory_order_relaxed);
    if (level > accounts_peak_bytes())
        atomic_store_explicit(&peak_bytes, level, memory_order_relaxed);
    if (level <= recent_peak.bytes)
        return;

    recent_peak.bytes = level;
    recent_peak.boot_ns = boot_ns;
    recent_peak.serial++;
}

uint64_t accounts_live_bytes(void)
{
    return atomic_load_explicit(&live_bytes, memory_order_relaxed);
}

uint64_t accounts_peak_bytes(void)
{
    return atomic_load_explicit(&peak_bytes, memory_order_relaxed);
}

AccountsReading accounts_read(void)
{
    AccountsReading reading = {first_changed, recent_peak.boot_ns};

    for (Account *account = first_changed; account != NULL; account = account->next_changed) {
        HeapAmount at_peak = held_at_peak(account);
        account->change.next = account->next_changed;
        account->change.until_peak = difference(at_peak, account->last_read);
        account->change.after_peak = difference(account->live, at_peak);
        account->change.allocated = account->allocated;

        account->allocated = (HeapAmount){0};
        account->last_read = account->live;
        account->is_changed = false;
    }
    first_changed = NULL;

    recent_peak.bytes = accounts_live_bytes();
    recent_peak.boot_ns = 0;
    recent_peak.serial++;
    return reading;
}

void accounts_close_empty(AccountsReading reading)
{
    for (Account *next = reading.first_changed; next != NULL;) {
        Account *account = next;
        next = account->change.next;

        if (open_count > ACCOUNTS_KEPT && account->live.bytes == 0 && !account->is_changed) {
            open_count--;
            *find_link(account->key) = account->next_in_bucket;
            release(account);
        }
    }
}

void accounts_forget(void)
{
    if (accounts.reserved_size > 0)
        memset(buckets, 0, sizeof buckets);
    record_pool_abandon(&accounts);
    record_pool_abandon(&pieces);
    first_changed = NULL;
    open_count = 0;
    live_bytes = 0;
    peak_bytes = 0;
    recent_peak.bytes = 0;
    recent_peak.boot_ns = 0;
}
