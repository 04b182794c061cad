#include "collect/cpu/sampler.h"

#include "collect/cpu/sources.h"
#include "collect/runtime/measuring.h"
#include "collect/runtime/notices.h"
#include "collect/runtime/signals/shared_signal.h"
#include "collect/runtime/signals/signal_stack.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/system/slot_pool.h"
#include "collect/stack/recorder.h"

#include <errno.h>

enum {
    /* Walking a deep stack can take longer than a period, and the program would never run again.
     * After such a walk it gets several times as long, and the next sample weighs more. */
    DEEP_STACK = 64,
    REST_PER_WALK = 4,
};

typedef struct {
    Slot slot;
    size_t depth; /* Of the latest walk, which `frames` still holds; or 0. */
    uint64_t rests_until_cpu_ns;
    Overflows unsent;
    Sources sources;
    SignalStack signal_stack;
    CodeAddress frames[RECORDER_MAX_DEPTH];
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
    for (uint32_t event = 0; event < EVENT_LIST_CAPACITY; event++) {
        Measurement sample = {plan()->metrics[event], thread->unsent.modes[event],
                              thread->unsent.weights[event]};
        if (sample.count > 0)
            recorder_record(&sample, (CallStack){thread->frames, thread->depth});
    }
    thread->unsent = (Overflows){0};
}

static void send_unseen(uint32_t weight)
{
    CodeAddress marker = code_address_of_marker(CAPTURE_MARKER_UNSEEN);
    Measurement sample = {plan()->metrics[plan()->cpu_time], CAPTURE_MODE_SYSTEM_CALL, weight};
    recorder_record(&sample, (CallStack){&marker, 1});
}

static void take_samples(SampledThread *thread, const Overflows *overflows,
                         const ucontext_t *context)
{
    if (!measuring_is_on()) {
        thread->depth = 0;
        return;
    }
    if (overflows->unseen_cpu_time > 0)
        send_unseen(overflows->unseen_cpu_time);
    if (!add_to_unsent(&thread->unsent, overflows))
        return;

    bool is_deep = thread->depth >= DEEP_STACK;
    uint64_t start_ns = is_deep ? kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID) : 0;
    if (is_deep && start_ns < thread->rests_until_cpu_ns)
        return;

    thread->depth = recorder_walk(context, thread->frames, RECORDER_MAX_DEPTH);
    send_unsent(thread);
    if (is_deep) {
        uint64_t end_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID);
        thread->rests_until_cpu_ns = end_ns + REST_PER_WALK * (end_ns - start_ns);
    }
}

/* No later sample will carry what is left, so the last one does. */
static void send_remainder(SampledThread *thread)
{
    Overflows overdue = sources_take_overdue(&thread->sources);
    if (thread->depth == 0 || !measuring_is_on())
        return;

    add_to_unsent(&thread->unsent, &overdue);

    uint64_t mask = kernel_block_signals();
    if (overdue.unseen_cpu_time > 0)
        send_unseen(overdue.unseen_cpu_time);
    send_unsent(thread);
    kernel_restore_signals(mask);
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
        if ((SampledThread *)slot != forking_thread || !keeps_its_slot)
            slot_release(slot);
    }

    plan_make();
    cpu_time_begin_process();
    if (plan()->has_chosen_rate || plan()->list.count > 1 || plan()->cpu_time < 0)
        shared_signal_expect_many();
    is_ready = shared_signal_install();
}

static SampledThread *take_slot(void)
{
    Slot *slot = slot_pool_take_within_limits(&threads);
    if (slot != NULL && recorder_attach())
        return (SampledThread *)slot;

    if (slot != NULL)
        slot_release(slot);
    notices_add(CAPTURE_NOTICE_ADDRESS_SPACE, "", "");
    return NULL;
}

static void begin_thread(void)
{
    SampledThread *thread = is_ready ? take_slot() : NULL;
    if (thread == NULL)
        return;

    thread->depth = 0;
    thread->rests_until_cpu_ns = 0;
    thread->unsent = (Overflows){0};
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

    send_remainder(thread);
    sources_stop(&thread->sources);
    recorder_detach();
    if (signal_stack_take_back())
        slot_release(&thread->slot);
}

static void stop_events(void)
{
    if (own_thread != NULL)
        sources_stop_events(&own_thread->sources);
}

/* PAPI's signal, unlike ours, would kill the program that follows an exec. */
static void end_program(void)
{
    if (own_thread != NULL)
        papi_source_stop(&own_thread->sources.papi);
}

const Collector sampler_collector = {
    .begin_process = begin_process,
    .begin_thread = begin_thread,
    .end_thread = end_thread,
    .end_program = end_program,
    .on_signal = on_signal,
    .stop_events = stop_events,
};
