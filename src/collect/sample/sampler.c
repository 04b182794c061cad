#include "collect/sample/sampler.h"

#include "capture/run_layout.h"
#include "collect/runtime/kernel.h"
#include "collect/runtime/settings.h"
#include "collect/runtime/shared_signal.h"
#include "collect/runtime/slot_pool.h"
#include "collect/runtime/unwind/unwinder.h"
#include "collect/sample/channel.h"
#include "collect/sample/cpu_timer.h"
#include "collect/sample/mode_probe.h"

enum {
    SIGNAL_STACK_SIZE = 256 * 1024,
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
    char signal_stack[SIGNAL_STACK_SIZE];
} SampledThread;

static SlotPool threads = {.block_size = sizeof(SampledThread)};
static THREAD_LOCAL _Atomic(SampledThread *) own_thread;
static CaptureFile *file;
static uint64_t period_ns;
static bool is_ready;

static bool take_sample(const siginfo_t *info, const ucontext_t *context)
{
    uint32_t weight = cpu_timer_weight(info);
    SampledThread *thread = own_thread;
    if (weight == 0 || thread == NULL)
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

/* A thread or coroutine may have too little stack left for a signal. A signal stack that the
 * program has set up, before or after this, is left to it. */
static void lend_signal_stack(SampledThread *thread)
{
    stack_t current = {0};
    stack_t ours = {.ss_sp = thread->signal_stack, .ss_size = sizeof thread->signal_stack};
    if (KERNEL_CALL(SYS_sigaltstack, 0, (long)&current) == 0 && (current.ss_flags & SS_DISABLE))
        KERNEL_CALL(SYS_sigaltstack, (long)&ours, 0);
}

/* False if a handler is running on it. */
static bool take_back_signal_stack(const SampledThread *thread)
{
    stack_t current = {0};
    stack_t none = {.ss_flags = SS_DISABLE};
    KERNEL_CALL(SYS_sigaltstack, 0, (long)&current);
    return current.ss_sp != thread->signal_stack ||
           KERNEL_CALL(SYS_sigaltstack, (long)&none, 0) == 0;
}

static void begin_process(void)
{
    SampledThread *forking_thread = atomic_exchange(&own_thread, NULL);
    bool keeps_its_slot = forking_thread != NULL && !take_back_signal_stack(forking_thread);

    for (Slot *slot = slot_pool_first(&threads); slot != NULL; slot = slot->next) {
        SampledThread *thread = (SampledThread *)slot;
        channel_clear(&thread->channel);
        if (thread != forking_thread || !keeps_its_slot)
            slot_release(slot);
    }

    /* At a fork, the parent's other threads may have been halfway through filling their caches. */
    modules_note_unload();

    period_ns = cpu_timer_period_ns(settings()->rate);
    is_ready = capture_file_reset(&file, RUN_SAMPLES_FILE) && shared_signal_install(take_sample);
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
    lend_signal_stack(thread);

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
    if (take_back_signal_stack(thread))
        slot_release(&thread->slot);
}

static void serve(const Round *round)
{
    if (!is_ready)
        return;

    if (capture_file_begin_round(file, round)) {
        CaptureEvent event = {CHANNEL_CPU_TIME_EVENT, CAPTURE_EVENT_CPU_TIME,
                              CAPTURE_UNIT_NANOSECONDS, period_ns};
        capture_write_event(&file->writer, &event);
    }
    for (Slot *slot = slot_pool_first(&threads); slot != NULL; slot = slot->next)
        channel_drain(&((SampledThread *)slot)->channel, file);
    capture_file_end_round(file, round);
}

const Collector sampler_collector = {
    .begin_process = begin_process,
    .begin_thread = begin_thread,
    .end_thread = end_thread,
    .serve = serve,
};
