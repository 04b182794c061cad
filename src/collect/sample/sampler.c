#include "collect/sample/sampler.h"

#include "collect/runtime/kernel.h"
#include "collect/runtime/measuring.h"
#include "collect/runtime/shared_signal.h"
#include "collect/runtime/signal_stack.h"
#include "collect/runtime/slot_pool.h"
#include "collect/runtime/stack_link.h"
#include "collect/sample/channel.h"
#include "collect/sample/sources.h"

#include <errno.h>

enum {
    SAMPLES_PER_THREAD_STATE = 256, /* Keeps a thread's name known if the process is killed. */
};

typedef struct {
    Slot slot;
    uint32_t tid;
    uint64_t sample_count;
    Sources sources;
    Unwinder unwinder;
    CodeAddress frames[CHANNEL_MAX_DEPTH];
    Channel channel;
    SignalStack signal_stack;
} SampledThread;

static SlotPool threads = {.block_size = sizeof(SampledThread)};
static THREAD_LOCAL _Atomic(SampledThread *) own_thread;
static bool is_ready;

static void take_samples(SampledThread *thread, const Overflows *overflows,
                         const ucontext_t *context)
{
    ChannelSample sample = {.tid = thread->tid, .frames = thread->frames};

    for (uint32_t event = 0; event < EVENT_LIST_CAPACITY && measuring_is_on(); event++) {
        if (overflows->weights[event] == 0)
            continue;
        if (sample.depth == 0)
            sample.depth =
                stack_link_walk(&thread->unwinder, context, thread->frames, CHANNEL_MAX_DEPTH);

        sample.event = event;
        sample.weight = overflows->weights[event];
        sample.mode = overflows->modes[event];
        channel_send_sample(&thread->channel, &sample);
        if (++thread->sample_count % SAMPLES_PER_THREAD_STATE == 0)
            channel_send_thread_state(&thread->channel, thread->tid, false);
    }
}

static bool on_signal(const siginfo_t *info, const ucontext_t *context)
{
    SampledThread *thread = own_thread;
    if (thread != NULL) {
        Overflows overflows = sources_take(&thread->sources, info, context);
        take_samples(thread, &overflows, context);
    }
    return sources_have_sent(info);
}

/* PAPI calls it from a handler of its own, which ours could interrupt. */
static void on_papi_overflow(int set, void *address, long long overflowed, void *context)
{
    int saved_errno = errno;
    uint64_t mask = kernel_block_signals();

    SampledThread *thread = own_thread;
    if (thread != NULL && set == thread->sources.papi_set) {
        Overflows overflows = sources_take_from_papi(&thread->sources, overflowed);
        take_samples(thread, &overflows, context);
    }
    kernel_restore_signals(mask);
    errno = saved_errno;
}

static void begin_process(void)
{
    SampledThread *forking_thread = atomic_exchange(&own_thread, NULL);
    bool keeps_its_slot = forking_thread != NULL && !signal_stack_take_back();

    for (Slot *slot = slot_pool_first(&threads); slot != NULL; slot = slot->next) {
        SampledThread *thread = (SampledThread *)slot;
        channel_clear(&thread->channel);
        if (thread != forking_thread || !keeps_its_slot)
            slot_release(slot);
    }

    /* At a fork, the parent's other threads may have been halfway through filling their caches. */
    modules_note_unload();

    plan_make();
    is_ready = shared_signal_install();
}

static void begin_thread(void)
{
    SampledThread *thread = is_ready ? (SampledThread *)slot_pool_take(&threads) : NULL;
    if (thread == NULL)
        return;

    thread->tid = (uint32_t)kernel_tid();
    thread->sample_count = 0;
    channel_send_thread_state(&thread->channel, thread->tid, false);
    signal_stack_lend(&thread->signal_stack);

    /* The first tick may come at once, and stands for a thread that lives no longer. */
    uint64_t mask = kernel_block_signals();
    sources_start(&thread->sources, on_papi_overflow);
    own_thread = thread;
    kernel_restore_signals(mask);
}

static void end_thread(void)
{
    SampledThread *thread = atomic_exchange(&own_thread, NULL);
    if (thread == NULL)
        return;

    sources_stop(&thread->sources);
    channel_send_thread_state(&thread->channel, thread->tid, true);
    if (signal_stack_take_back())
        slot_release(&thread->slot);
}

static void end_program(void)
{
    if (own_thread != NULL)
        sources_stop_papi(&own_thread->sources);
}

static uint64_t serve(const Round *round)
{
    plan_announce_wanted(&round->capture->writer);
    for (Slot *slot = slot_pool_first(&threads); slot != NULL; slot = slot->next)
        channel_drain(&((SampledThread *)slot)->channel, round->capture);

    /* A ring that is filling up rings the scribe, so the next flush is soon enough. */
    return ROUND_NEVER;
}

const Collector sampler_collector = {
    .begin_process = begin_process,
    .begin_thread = begin_thread,
    .end_thread = end_thread,
    .end_program = end_program,
    .on_signal = on_signal,
    .serve = serve,
};
