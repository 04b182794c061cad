#include "collect/triggers/counts.h"

#include "collect/runtime/identity.h"
#include "collect/runtime/measuring.h"
#include "collect/runtime/notices.h"
#include "collect/runtime/output/totals_output.h"
#include "collect/runtime/settings.h"
#include "collect/runtime/system/slot_pool.h"
#include "collect/runtime/system/spin_lock.h"
#include "collect/triggers/counters.h"
#include "format/run_layout.h"

enum {
    /* So that a killed process has lost little. */
    SIGNALS_BETWEEN_READINGS = 64,
};

typedef enum {
    THREAD_UNUSED,
    THREAD_RUNNING,
    THREAD_ENDED, /* The writer thread gives it back when it is written. */
} ThreadState;

typedef struct {
    Slot slot;
    _Atomic ThreadState state;
    Counters counters;
    uint64_t seen[EVENT_LIST_CAPACITY];
    _Atomic uint64_t unwritten[EVENT_LIST_CAPACITY];
    bool is_announced;
    unsigned signals;
} CountedThread;

static EventList events;
static SpinLock lock;
static bool is_counting;
static SlotPool threads = {.block_size = sizeof(CountedThread)};
static THREAD_LOCAL CountedThread *own;

/* These two need the lock. */
static void read_thread(CountedThread *thread)
{
    uint64_t values[EVENT_LIST_CAPACITY];
    counters_read(&thread->counters, &events, thread->seen, values);

    for (size_t i = 0; i < events.count; i++) {
        thread->unwritten[i] += is_counting ? values[i] - thread->seen[i] : 0;
        thread->seen[i] = values[i];
    }
}

static void read_all_threads(void)
{
    for (Slot *slot = slot_pool_first(&threads); slot != NULL; slot = slot->next) {
        if (((CountedThread *)slot)->state == THREAD_RUNNING)
            read_thread((CountedThread *)slot);
    }
}

static void begin_process(void)
{
    if (!identity()->is_fork) {
        char text[EVENT_LIST_CAPACITY * EVENT_NAME_SIZE];
        settings_read_text(RUN_VARIABLE_COUNT, text, sizeof text);
        const char *fault = event_list_parse(&events, text);
        if (fault != NULL)
            notices_add(CAPTURE_NOTICE_NO_COUNT, text, fault);
    }

    spin_lock_reset(&lock);
    for (Slot *slot = slot_pool_first(&threads); slot != NULL; slot = slot->next) {
        counters_disown(&((CountedThread *)slot)->counters);
        ((CountedThread *)slot)->state = THREAD_UNUSED;
        slot_release(slot);
    }
    own = NULL;
    is_counting = measuring_is_on();
}

static void begin_thread(void)
{
    CountedThread *thread = events.count > 0 ? (CountedThread *)slot_pool_take(&threads) : NULL;
    if (thread == NULL)
        return;

    counters_start(&thread->counters, &events);
    thread->is_announced = false;
    for (size_t i = 0; i < events.count; i++) {
        thread->seen[i] = 0;
        thread->unwritten[i] = 0;
    }

    /* After an exec, the thread's clock still holds the time of the program before. */
    spin_lock(&lock);
    counters_read(&thread->counters, &events, thread->seen, thread->seen);
    thread->state = THREAD_RUNNING;
    own = thread;
    spin_unlock(&lock);
}

static void end_thread(void)
{
    CountedThread *thread = own;
    if (thread == NULL)
        return;

    spin_lock(&lock);
    own = NULL;
    read_thread(thread);
    counters_stop(&thread->counters);
    thread->state = THREAD_ENDED;
    spin_unlock(&lock);
}

static void end_program(void)
{
    if (events.count == 0)
        return;
    spin_lock(&lock);
    read_all_threads();
    spin_unlock(&lock);
}

static void measuring_will_change(bool will_be_on)
{
    if (events.count == 0)
        return;
    spin_lock(&lock);
    read_all_threads();
    is_counting = will_be_on;
    spin_unlock(&lock);
}

static void on_signal(const siginfo_t *info, const ucontext_t *context)
{
    if (own != NULL && ++own->signals % SIGNALS_BETWEEN_READINGS == 0) {
        spin_lock(&lock);
        read_thread(own);
        spin_unlock(&lock);
    }
}

static void write_thread(CountedThread *thread, TotalsOutput *output)
{
    CaptureWriter *writer = output->writer;

    for (size_t i = 0; i < events.count; i++) {
        uint64_t value = TOTALS_TAKE(output, &thread->unwritten[i]);
        if (!thread->counters.works[i] || (value == 0 && thread->is_announced))
            continue;

        bool is_time = event_is_time(&events.events[i]);
        capture_add_number(writer, output->pass->time);
        capture_add_number(writer, (uint64_t)thread->counters.tid);
        capture_add_text(writer, events.events[i].name);
        capture_add_text(writer, is_time ? CAPTURE_UNIT_NANOSECONDS : CAPTURE_UNIT_EVENTS);
        capture_add_number(writer, value);
        totals_finish_record(output, CAPTURE_RECORD_SPAN_COUNT);
    }
    thread->is_announced |= !output->is_provisional;
}

/* A thread that has ended is written at once, so that its slot can be used again. */
static uint64_t serve(const WriterPass *pass)
{
    for (Slot *slot = slot_pool_first(&threads); slot != NULL; slot = slot->next) {
        CountedThread *thread = (CountedThread *)slot;
        if (thread->state == THREAD_ENDED) {
            write_thread(thread, &(TotalsOutput){pass, &pass->capture->writer});
            thread->state = THREAD_UNUSED;
            slot_release(slot);
        }
    }
    return PASS_NEVER;
}

static void write_totals(TotalsOutput *output)
{
    for (Slot *slot = slot_pool_first(&threads); slot != NULL; slot = slot->next) {
        if (((CountedThread *)slot)->state != THREAD_UNUSED)
            write_thread((CountedThread *)slot, output);
    }
}

const Collector counts_collector = {
    .begin_process = begin_process,
    .begin_thread = begin_thread,
    .end_thread = end_thread,
    .end_program = end_program,
    .measuring_will_change = measuring_will_change,
    .on_signal = on_signal,
    .serve = serve,
    .write_totals = write_totals,
};
