#include "collect/stack/recorder.h"

#include "collect/runtime/output/writer_thread.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/system/slot_pool.h"
#include "collect/stack/stack_link.h"

enum {
    SAMPLES_PER_THREAD_STATE = 256, /* Keeps a thread's name known if the process is killed. */
};

typedef struct {
    Slot slot;
    uint32_t tid;
    unsigned users;
    uint64_t sample_count;
    Unwinder unwinder;
    Channel channel;
    CodeAddress frames[RECORDER_MAX_DEPTH];
} Recorder;

static SlotPool recorders = {.block_size = sizeof(Recorder)};
static THREAD_LOCAL _Atomic(Recorder *) own;

bool recorder_attach(void)
{
    Recorder *recorder = own;
    if (recorder == NULL) {
        recorder = (Recorder *)slot_pool_take_within_limits(&recorders);
        if (recorder == NULL)
            return false;

        recorder->tid = (uint32_t)kernel_tid();
        recorder->users = 0;
        recorder->sample_count = 0;
        unwinder_adopt_stack(&recorder->unwinder);
        channel_send_thread_state(&recorder->channel, recorder->tid, false);
        own = recorder;
    }
    recorder->users++;
    return true;
}

void recorder_detach(void)
{
    Recorder *recorder = own;
    if (--recorder->users > 0)
        return;

    own = NULL;
    channel_send_thread_state(&recorder->channel, recorder->tid, true);
    slot_release(&recorder->slot);
}

size_t recorder_walk(const ucontext_t *context, CodeAddress *frames, size_t capacity)
{
    Recorder *recorder = own;
    return stack_link_walk(&recorder->unwinder, context, frames, capacity);
}

CallStack recorder_walk_here(void)
{
    Recorder *recorder = own;
    return (CallStack){recorder->frames, recorder_walk(NULL, recorder->frames, RECORDER_MAX_DEPTH)};
}

uint32_t recorder_tid(void)
{
    return own->tid;
}

void recorder_record(const Measurement *measurement, CallStack stack)
{
    Recorder *recorder = own;
    bool is_sent = channel_send(&recorder->channel, recorder->tid, measurement, stack);

    /* One periodic sample is like the next, but a lost value leaves a level wrong for good. */
    if (!is_sent && !metrics_has_period(measurement->metric)) {
        writer_thread_await_pass();
        is_sent = channel_send(&recorder->channel, recorder->tid, measurement, stack);
    }
    if (!is_sent)
        metrics_note_loss(measurement);

    if (++recorder->sample_count % SAMPLES_PER_THREAD_STATE == 0)
        channel_send_thread_state(&recorder->channel, recorder->tid, false);
}

bool recorder_record_here(const Measurement *measurement)
{
    uint64_t mask = kernel_block_signals();
    Recorder *recorder = own;
    if (recorder != NULL)
        recorder_record(measurement, recorder_walk_here());
    kernel_restore_signals(mask);
    return recorder != NULL;
}

static void begin_process(void)
{
    own = NULL;
    for (Slot *slot = slot_pool_first(&recorders); slot != NULL; slot = slot->next) {
        channel_clear(&((Recorder *)slot)->channel);
        slot_release(slot);
    }
    metrics_forget();

    /* At a fork, the parent's other threads may have been halfway through filling their caches. */
    modules_note_unload();
}

static uint64_t serve(const WriterPass *pass)
{
    metrics_write_list_and_losses(pass->capture);
    if (channels_take_news() || pass->kind != PASS_PERIODIC) {
        for (Slot *slot = slot_pool_first(&recorders); slot != NULL; slot = slot->next)
            channel_drain(&((Recorder *)slot)->channel, pass->capture);
    }

    /* A ring that is filling up wakes the writer thread, so the next flush is soon enough. */
    return PASS_NEVER;
}

const Collector recorder_collector = {
    .begin_process = begin_process,
    .serve = serve,
};
