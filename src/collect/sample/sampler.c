#include "collect/sample/sampler.h"

#include "collect/runtime/kernel.h"
#include "collect/runtime/measuring.h"
#include "collect/runtime/notices.h"
#include "collect/runtime/shared_signal.h"
#include "collect/runtime/signal_stack.h"
#include "collect/runtime/slot_pool.h"
#include "collect/runtime/stack_link.h"
#include "collect/sample/channel.h"
#include "collect/sample/sources.h"

#include <errno.h>
#include <sys/resource.h>

enum {
    SAMPLES_PER_THREAD_STATE = 256, /* Keeps a thread's name known if the process is killed. */

    /* Walking a deep stack can take longer than a period, and the program would never run again.
     * After such a walk it gets several times as long, and the next sample weighs more. */
    DEEP_STACK = 64,
    REST_PER_WALK = 4,

    /* Under a limit on the address space, the collector takes no more than one part in so many. */
    PARTS_OF_ADDRESS_SPACE = 16,
};

typedef struct {
    Slot slot;
    uint32_t tid;
    uint64_t sample_count;
    size_t depth; /* Of the latest walk, which `frames` still holds; or 0. */
    uint64_t rests_until_cpu_ns;
    Overflows unsent;
    Sources sources;
    Unwinder unwinder;
    CodeAddress frames[CHANNEL_MAX_DEPTH];
    Channel channel;
    SignalStack signal_stack;
} SampledThread;

static SlotPool threads = {.block_size = sizeof(SampledThread)};
static THREAD_LOCAL _Atomic(SampledThread *) own_thread;
static bool is_ready;

/* False if there are none. */
static bool add_to_unsent(Overflows *unsent, const Overflows *overflows)
{
    bool has_any = false;
    for (uint32_t event = 0; event < EVENT_LIST_CAPACITY; event++) {
        if (overflows->weights[event] == 0)
            continue;
        unsent->weights[event] += overflows->weights[event];
        unsent->modes[event] = overflows->modes[event];
        has_any = true;
    }
    return has_any;
}

static void send_unsent(SampledThread *thread)
{
    ChannelSample sample = {.tid = thread->tid, .frames = thread->frames, .depth = thread->depth};

    for (sample.event = 0; sample.event < EVENT_LIST_CAPACITY; sample.event++) {
        sample.weight = thread->unsent.weights[sample.event];
        sample.mode = thread->unsent.modes[sample.event];
        if (sample.weight == 0)
            continue;
        channel_send_sample(&thread->channel, &sample);
        if (++thread->sample_count % SAMPLES_PER_THREAD_STATE == 0)
            channel_send_thread_state(&thread->channel, thread->tid, false);
    }
    thread->unsent = (Overflows){0};
}

static void take_samples(SampledThread *thread, const Overflows *overflows,
                         const ucontext_t *context)
{
    if (!measuring_is_on()) {
        thread->depth = 0;
        return;
    }
    if (!add_to_unsent(&thread->unsent, overflows))
        return;

    bool is_deep = thread->depth >= DEEP_STACK;
    uint64_t start_ns = is_deep ? kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID) : 0;
    if (is_deep && start_ns < thread->rests_until_cpu_ns)
        return;

    thread->depth = stack_link_walk(&thread->unwinder, context, thread->frames, CHANNEL_MAX_DEPTH);
    send_unsent(thread);
    if (is_deep) {
        uint64_t end_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID);
        thread->rests_until_cpu_ns = end_ns + REST_PER_WALK * (end_ns - start_ns);
    }
}

/* No later sample will carry what is left, so the last one does. */
static void send_remainder(SampledThread *thread)
{
    if (thread->depth == 0 || !measuring_is_on())
        return;

    Overflows overdue = sources_take_overdue(&thread->sources);
    add_to_unsent(&thread->unsent, &overdue);
    send_unsent(thread);
}

static void on_signal(const siginfo_t *info, const ucontext_t *context)
{
    /* A signal of the program's that was waiting too comes first. Its handler has not run yet. */
    const ucontext_t *interrupted = arch_context_before_handler(context);
    if (interrupted != NULL)
        context = interrupted;

    SampledThread *thread = own_thread;
    if (thread != NULL) {
        Overflows overflows = sources_take(&thread->sources, info, context);
        take_samples(thread, &overflows, context);
    }
}

/* PAPI calls it from a handler of its own, which ours could interrupt. */
static void on_papi_overflow(int set, void *address, long long overflowed, void *context)
{
    int saved_errno = errno;
    uint64_t mask = kernel_block_signals();

    SampledThread *thread = own_thread;
    if (thread != NULL && set == thread->sources.papi.set) {
        Overflows overflows = {0};
        papi_source_take(&thread->sources.papi, overflowed, overflows.weights);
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

static uint64_t address_space_limit(void)
{
    uint64_t all = kernel_limit(RLIMIT_AS);
    uint64_t data = kernel_limit(RLIMIT_DATA);
    return all < data ? all : data;
}

/* The first thread is always sampled. */
static SampledThread *take_slot(uint64_t limit)
{
    bool may_grow =
        slot_pool_first(&threads) == NULL ||
        kernel_reserved_bytes() + sizeof(SampledThread) <= limit / PARTS_OF_ADDRESS_SPACE;
    Slot *slot = may_grow ? slot_pool_take(&threads) : slot_pool_reuse(&threads);
    if (slot == NULL)
        notices_add(CAPTURE_NOTICE_ADDRESS_SPACE, "", "");
    return (SampledThread *)slot;
}

static void begin_thread(void)
{
    uint64_t limit = address_space_limit();
    SampledThread *thread = is_ready ? take_slot(limit) : NULL;
    if (thread == NULL)
        return;

    thread->tid = (uint32_t)kernel_tid();
    thread->sample_count = 0;
    thread->depth = 0;
    thread->rests_until_cpu_ns = 0;
    thread->unsent = (Overflows){0};
    channel_send_thread_state(&thread->channel, thread->tid, false);
    signal_stack_lend(&thread->signal_stack, limit != UINT64_MAX);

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

    send_remainder(thread);
    sources_stop(&thread->sources);
    channel_send_thread_state(&thread->channel, thread->tid, true);
    if (signal_stack_take_back())
        slot_release(&thread->slot);
}

/* PAPI's signal, unlike ours, would kill the program that follows an exec. */
static void end_program(void)
{
    if (own_thread != NULL)
        papi_source_stop(&own_thread->sources.papi);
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
