#include "collect/sample/sampler.h"

#include "collect/runtime/kernel.h"
#include "collect/runtime/measuring.h"
#include "collect/runtime/settings.h"
#include "collect/runtime/shared_signal.h"
#include "collect/runtime/signal_stack.h"
#include "collect/runtime/slot_pool.h"
#include "collect/runtime/unwind/unwinder.h"
#include "collect/sample/channel.h"
#include "collect/sample/cpu_timer.h"
#include "collect/sample/mode_probe.h"

enum {
    SAMPLES_PER_THREAD_STATE = 256, /* Keeps a thread's name known if the process is killed. */
};

typedef struct {
    Slot slot;
    uint32_t tid;
    uint64_t sample_count;
    CpuTimer timer;
    ModeProbe mode_probe;
    Unwinder unwinder;
    CodeAddress frames[CHANNEL_MAX_DEPTH];
    Channel channel;
    SignalStack signal_stack;
} SampledThread;

static SlotPool threads = {.block_size = sizeof(SampledThread)};
static THREAD_LOCAL _Atomic(SampledThread *) own_thread;
static uint64_t period_ns;
static bool is_ready;
static bool is_announced;

static bool take_sample(const siginfo_t *info, const ucontext_t *context)
{
    uint32_t weight = cpu_timer_weight(info);
    SampledThread *thread = own_thread;
    if (weight == 0 || thread == NULL || !measuring_is_on())
        return weight != 0;

    ChannelSample sample = {
        .tid = thread->tid,
        .weight = weight,
        .mode = mode_probe_classify(&thread->mode_probe, context),
        .frames = thread->frames,
        .depth = unwinder_walk(&thread->unwinder, context, thread->frames, CHANNEL_MAX_DEPTH),
    };
    channel_send_sample(&thread->channel, &sample);
    if (++thread->sample_count % SAMPLES_PER_THREAD_STATE == 0)
        channel_send_thread_state(&thread->channel, thread->tid, false);
    return true;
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

    period_ns = cpu_timer_period_ns(settings()->rate);
    is_announced = false;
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
    mode_probe_start(&thread->mode_probe);
    signal_stack_lend(&thread->signal_stack);

    own_thread = thread;
    cpu_timer_start(&thread->timer, period_ns);
}

static void end_thread(void)
{
    SampledThread *thread = atomic_exchange(&own_thread, NULL);
    if (thread == NULL)
        return;

    cpu_timer_stop(&thread->timer);
    channel_send_thread_state(&thread->channel, thread->tid, true);
    if (signal_stack_take_back())
        slot_release(&thread->slot);
}

static uint64_t serve(const Round *round)
{
    if (!is_announced) {
        CaptureEvent event = {CHANNEL_CPU_TIME_EVENT, CAPTURE_EVENT_CPU_TIME,
                              CAPTURE_UNIT_NANOSECONDS, period_ns};
        capture_write_event(&round->capture->writer, &event);
        is_announced = true;
    }

    for (Slot *slot = slot_pool_first(&threads); slot != NULL; slot = slot->next)
        channel_drain(&((SampledThread *)slot)->channel, round->capture);

    /* A ring that is filling up rings the scribe, so the next flush is soon enough. */
    return ROUND_NEVER;
}

const Collector sampler_collector = {
    .begin_process = begin_process,
    .begin_thread = begin_thread,
    .end_thread = end_thread,
    .on_signal = take_sample,
    .serve = serve,
};
