#include "collect/mpi/backlog.h"

#include "collect/runtime/output/writer_thread.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/warning.h"

enum {
    BLOCKS_WORTH_A_PASS = BACKLOG_BLOCKS / 4,
    PATIENCE_SECONDS = 20,
};

static bool wait_for_room(Backlog *backlog, unsigned block)
{
    uint64_t deadline = 0;

    for (;;) {
        int reading = atomic_load(&backlog->reading);
        if (block - (unsigned)reading < BACKLOG_BLOCKS)
            return true;

        uint64_t now = kernel_clock_ns(CLOCK_MONOTONIC);
        if (deadline == 0)
            deadline = now + PATIENCE_SECONDS * NANOSECONDS_PER_SECOND;
        if (now >= deadline)
            return false;
        writer_thread_wake();
        kernel_wait(&backlog->reading, reading, NANOSECONDS_PER_SECOND / 1000);
    }
}

BacklogBlock *backlog_begin_block(Backlog *backlog)
{
    unsigned next = atomic_load(&backlog->writing) + 1;
    if (backlog->has_given_up)
        return NULL;
    if (!wait_for_room(backlog, next)) {
        backlog->has_given_up = true;
        warning_print("the disk does not answer; this thread's further messages are not recorded");
        return NULL;
    }

    BacklogBlock *block = &backlog->blocks[next % BACKLOG_BLOCKS];
    atomic_store(&block->length, 0);
    atomic_store(&backlog->writing, next);
    if (next % BLOCKS_WORTH_A_PASS == 0)
        writer_thread_wake();
    return block;
}

BacklogPosition backlog_end(const Backlog *backlog)
{
    unsigned block = atomic_load(&backlog->writing);
    return (BacklogPosition){block, atomic_load(&backlog->blocks[block % BACKLOG_BLOCKS].length)};
}

bool backlog_has_more(const Backlog *backlog, BacklogPosition end)
{
    return (unsigned)atomic_load(&backlog->reading) != end.block ||
           backlog->read_length < end.length;
}

void backlog_take(Backlog *backlog, BacklogPosition end, Buffer *bytes)
{
    unsigned reading = (unsigned)atomic_load(&backlog->reading);
    const BacklogBlock *block = &backlog->blocks[reading % BACKLOG_BLOCKS];
    unsigned length = reading == end.block ? end.length : atomic_load(&block->length);

    buffer_add(bytes, block->bytes + backlog->read_length, length - backlog->read_length);
    backlog->read_length = reading == end.block ? length : 0;
    if (reading != end.block)
        atomic_store(&backlog->reading, (int)(reading + 1));
}
