#include "collect/blocks/blocks.h"

#include "collect/runtime/identity.h"
#include "collect/runtime/notices.h"
#include "collect/runtime/output/totals_output.h"
#include "collect/runtime/runtime.h"
#include "collect/runtime/system/atomic_raise.h"
#include "collect/runtime/system/hash.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/system/slot_pool.h"

#include <string.h>
#include <sys/auxv.h>

enum {
    BLOCK_CAPACITY = 4096,
    NAME_SIZE = 128,
    MOST_OPEN = 256,
    STATM_SIZE = 128,
};

/* The sums are of the passes that are not written yet. */
typedef struct {
    atomic_bool is_named;
    char name[NAME_SIZE];
    _Atomic uint64_t count;
    _Atomic uint64_t elapsed_ns;
    _Atomic uint64_t cpu_ns;
    _Atomic int64_t growth;
    _Atomic int64_t longest_ns;
    _Atomic int64_t largest_growth;
} Block;

typedef struct {
    Block *block;
    uint64_t elapsed_ns;
    uint64_t cpu_ns;
    int64_t resident;
    MeasuringMark mark;
} OpenPass;

typedef struct {
    Slot slot;
    size_t count;
    OpenPass passes[MOST_OPEN];
} OpenPasses;

static LARGE_VARIABLE _Atomic uint64_t keys[BLOCK_CAPACITY];
static LARGE_VARIABLE Block blocks[BLOCK_CAPACITY];
static atomic_bool is_used;

static SlotPool threads = {.block_size = sizeof(OpenPasses)};
static THREAD_LOCAL OpenPasses *own;

static Block *find_or_add(const char *name, size_t length)
{
    uint64_t key = length;
    for (size_t i = 0; i < length; i++)
        key = hash_mix(key, (uint8_t)name[i]);
    key |= 1;

    for (size_t tried = 0; tried < BLOCK_CAPACITY; tried++) {
        size_t index = ((key >> 1) + tried) % BLOCK_CAPACITY;
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&keys[index], &found, key)) {
            memcpy(blocks[index].name, name, length < NAME_SIZE ? length : NAME_SIZE - 1);
            blocks[index].is_named = true;
            is_used = true;
        }
        if (found == 0 || found == key)
            return &blocks[index];
    }
    notices_add(CAPTURE_NOTICE_NO_ROOM, "named blocks", "");
    return NULL;
}

static int64_t resident_bytes(void)
{
    char text[STATM_SIZE];
    kernel_read_file("/proc/self/statm", text, sizeof text);

    int64_t pages = 0;
    const char *second_field = strchr(text, ' ');
    for (const char *digit = second_field != NULL ? second_field + 1 : ""; *digit >= '0'; digit++)
        pages = pages * 10 + (*digit - '0');
    return pages * (int64_t)getauxval(AT_PAGESZ);
}

void blocks_begin(const char *name, size_t length)
{
    if (own == NULL) {
        own = (OpenPasses *)slot_pool_take(&threads);
        runtime_await_thread_end();
    }

    Block *block = find_or_add(name, length);
    if (own == NULL || block == NULL)
        return;
    if (own->count == MOST_OPEN) {
        notices_add(CAPTURE_NOTICE_NO_ROOM, "open blocks", "");
        return;
    }

    OpenPass *pass = &own->passes[own->count++];
    pass->block = block;
    pass->mark = measuring_mark();
    pass->resident = resident_bytes();
    pass->elapsed_ns = kernel_clock_ns(CLOCK_MONOTONIC);
    pass->cpu_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

static void end_pass(const OpenPass *pass)
{
    uint64_t cpu_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID) - pass->cpu_ns;
    uint64_t elapsed_ns = kernel_clock_ns(CLOCK_MONOTONIC) - pass->elapsed_ns;
    int64_t growth = resident_bytes() - pass->resident;

    Block *block = pass->block;
    block->elapsed_ns += elapsed_ns;
    block->cpu_ns += cpu_ns;
    block->growth += growth;
    atomic_raise(&block->longest_ns, (int64_t)elapsed_ns);
    atomic_raise(&block->largest_growth, growth);
    block->count++;
}

void blocks_end(const char *name, size_t length)
{
    const Block *block = find_or_add(name, length);
    if (block == NULL)
        return;

    for (size_t i = own != NULL ? own->count : 0; i-- > 0;) {
        if (own->passes[i].block == block) {
            if (measuring_was_on_since(own->passes[i].mark))
                end_pass(&own->passes[i]);
            own->count--;
            memmove(&own->passes[i], &own->passes[i + 1], (own->count - i) * sizeof(OpenPass));
            return;
        }
    }
    if (!identity()->is_fork)
        notices_add(CAPTURE_NOTICE_NO_BEGINNING, block->name, "");
}

/* A forked child counts only the passes that it begins itself. */
static void begin_process(void)
{
    if (own != NULL)
        own->count = 0;
    if (!atomic_exchange(&is_used, false))
        return;
    memset(keys, 0, sizeof keys);
    memset(blocks, 0, sizeof blocks);
}

static void end_thread(void)
{
    if (own == NULL)
        return;
    own->count = 0;
    slot_release(&own->slot);
    own = NULL;
}

static void write_block(Block *block, TotalsOutput *output)
{
    CaptureWriter *writer = output->writer;

    capture_add_number(writer, output->pass->time);
    capture_add_text(writer, block->name);
    capture_add_number(writer, TOTALS_TAKE(output, &block->count));
    capture_add_number(writer, TOTALS_TAKE(output, &block->elapsed_ns));
    capture_add_number(writer, TOTALS_TAKE(output, &block->cpu_ns));
    capture_add_signed(writer, TOTALS_TAKE(output, &block->growth));
    capture_add_number(writer, (uint64_t)block->longest_ns);
    capture_add_signed(writer, block->largest_growth);
    totals_finish_record(output, CAPTURE_RECORD_BLOCK);
}

static void write_totals(TotalsOutput *output)
{
    for (size_t i = 0; is_used && i < BLOCK_CAPACITY; i++) {
        if (keys[i] != 0 && blocks[i].is_named && blocks[i].count > 0)
            write_block(&blocks[i], output);
    }
}

const Collector blocks_collector = {
    .begin_process = begin_process,
    .end_thread = end_thread,
    .write_totals = write_totals,
};
