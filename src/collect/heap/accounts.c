#include "collect/heap/accounts.h"

#include "collect/heap/record_pool.h"
#include "collect/runtime/system/hash.h"
#include "collect/runtime/system/kernel.h"

#include <stdatomic.h>
#include <string.h>

enum {
    /* Only as many buckets are used as there are accounts, since each page costs a fault. */
    FIRST_BUCKET_COUNT = 64,
    MOST_BUCKETS = 16384,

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
static Account **buckets;
static size_t bucket_count;
static Account *first_changed;
static size_t open_count;

static _Atomic uint64_t live_bytes;
static _Atomic uint64_t peak_bytes;

/* The highest level since the last reading. */
static struct {
    uint64_t bytes;
    uint64_t boot_ns;
    uint64_t serial;
    bool needs_time;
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
    Account **link = &buckets[key & (bucket_count - 1)];
    while (*link != NULL && (*link)->key != key)
        link = &(*link)->next_in_bucket;
    return link;
}

/* The old buckets are not used again. Together they are as large as the new ones. */
static void double_buckets(void)
{
    size_t old_count = bucket_count;
    size_t count = old_count > 0 ? 2 * old_count : FIRST_BUCKET_COUNT;
    Account **old = buckets;
    Account **larger = record_memory_take(count * sizeof *buckets);
    if (larger == NULL)
        return;

    buckets = larger;
    bucket_count = count;
    for (size_t i = 0; i < old_count; i++) {
        for (Account *next = old[i]; next != NULL;) {
            Account *account = next;
            Account **bucket = &buckets[account->key & (count - 1)];
            next = account->next_in_bucket;
            account->next_in_bucket = *bucket;
            *bucket = account;
        }
    }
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
    if (open_count >= bucket_count && bucket_count < MOST_BUCKETS)
        double_buckets();
    if (buckets == NULL)
        return NULL;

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

void account_add(Account *account, HeapAmount amount)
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
    recent_peak.needs_time = true;
    recent_peak.serial++;
}

void accounts_time_peak(void)
{
    if (recent_peak.needs_time)
        recent_peak.boot_ns = kernel_clock_ns(CLOCK_BOOTTIME);
    recent_peak.needs_time = false;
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
    buckets = NULL;
    bucket_count = 0;
    record_pool_abandon(&accounts);
    record_pool_abandon(&pieces);
    first_changed = NULL;
    open_count = 0;
    live_bytes = 0;
    peak_bytes = 0;
    recent_peak.bytes = 0;
    recent_peak.boot_ns = 0;
    recent_peak.needs_time = false;
}
