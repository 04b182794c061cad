#include "collect/calls/flow.h"

#include "collect/calls/timing.h"
#include "collect/calls/totals.h"
#include "collect/runtime/identity.h"
#include "collect/runtime/output/tail.h"
#include "collect/runtime/output/writer_thread.h"
#include "collect/runtime/runtime.h"
#include "collect/runtime/settings.h"
#include "collect/runtime/system/kernel.h"
#include "format/pacing.h"
#include "format/run_layout.h"
#include <string.h>

#include <errno.h>

enum {
    /* Short threads must get their tracers back before more are made. */
    ENDED_THREADS_WORTH_A_PASS = 8,
    PICOSECONDS_PER_NANOSECOND = 1000,
};

typedef struct {
    uint64_t ticks;
    uint64_t nanoseconds;
} Moment;

static atomic_flag is_being_prepared = ATOMIC_FLAG_INIT;
static atomic_bool is_prepared;
static atomic_uint ended_threads;
static THREAD_LOCAL bool is_beginning;

static HookCosts costs;
static Moment first_moment;
static LARGE_VARIABLE char included[CAPTURE_MAX_TEXT];
static LARGE_VARIABLE char excluded[CAPTURE_MAX_TEXT];

static CaptureFile *file;
static CallCounts unwritten;
static TotalsPace pace;
static Tail tail;
static CaptureFile *tail_draft;

static Moment take_moment(void)
{
    return (Moment){arch_ticks(), kernel_clock_ns(CLOCK_MONOTONIC_RAW)};
}

static bool reset_file(void)
{
    if (!capture_file_reset(&file, RUN_FLOW_FILE, true))
        return false;
    tail_attach(&tail, file);
    return true;
}

static void prepare(void)
{
    first_moment = take_moment();
    costs = hook_costs_measure();
    if (settings_read_number(RUN_VARIABLE_TIME_EVERY_CALL, 0, 0) != 0)
        timing_tiny_ticks = 0;
    settings_read_text(RUN_VARIABLE_INCLUDE, included, sizeof included);
    settings_read_text(RUN_VARIABLE_EXCLUDE, excluded, sizeof excluded);
    is_prepared = reset_file();
}

Tracer *flow_begin_tracing(void)
{
    /* Starting can call a malloc that is traced too. */
    if (is_beginning)
        return NULL;
    is_beginning = true;

    int saved_errno = errno;
    Tracer *tracer = NULL;
    runtime_start();

    uint64_t mask = kernel_block_signals();
    if (runtime_is_recording()) {
        if (!atomic_flag_test_and_set(&is_being_prepared))
            prepare();
        tracer = tracer_attach();
    }
    if (tracer != NULL) {
        tracer->state = TRACER_RUNNING;
        runtime_await_thread_end();
    }
    kernel_restore_signals(mask);

    errno = saved_errno;
    is_beginning = false;
    return tracer;
}

bool flow_is_tracing(void)
{
    return is_prepared;
}

/* After a fork, the one thread that is left goes on in its open calls, from zero. The tracers of
 * the others may be half changed, and are never used again. */
static void begin_process(void)
{
    if (!is_prepared)
        return;

    for (Tracer *tracer = tracer_first(); tracer != NULL; tracer = tracer_next(tracer))
        tracer->state = TRACER_UNUSED;
    unwritten = (CallCounts){0};
    pace = (TotalsPace){0};
    reset_file();

    Tracer *own = tracer_own();
    if (own != NULL) {
        totals_update(own, &costs, NULL);
        totals_discard(own);
        own->tid = (uint32_t)kernel_tid();
        own->state = TRACER_RUNNING;
    }
}

static void end_thread(void)
{
    Tracer *tracer = tracer_own();
    if (tracer == NULL)
        return;

    uint64_t mask = kernel_block_signals();
    tracer_detach();
    tracer->state = TRACER_ENDED;
    kernel_restore_signals(mask);

    if (atomic_fetch_add(&ended_threads, 1) + 1 >= ENDED_THREADS_WORTH_A_PASS)
        writer_thread_wake();
}

/* The hooks do not look at whether the program is measured. The writer thread draws the line. */
static void measuring_will_change(bool will_be_on)
{
    if (is_prepared)
        writer_thread_await_pass();
}

/* A routine that was tiny may have grown. If a sample finds it untimed, its next call is timed. */
static void on_signal(const siginfo_t *info, const ucontext_t *context)
{
    Context *innermost = flow_cursor.current;
    if (innermost->kind == CONTEXT_CALL && innermost->started == 0)
        innermost->next_timed_call = 0;
}

static void write_patterns(void)
{
    capture_add_text(&file->writer, included);
    capture_add_text(&file->writer, excluded);
    capture_finish_record(&file->writer, CAPTURE_RECORD_FLOW_PATTERNS);
}

static void write_overhead(CaptureWriter *writer, double nanoseconds_per_tick)
{
    double picoseconds_per_tick = PICOSECONDS_PER_NANOSECOND * nanoseconds_per_tick;
    if (unwritten.calls == 0 || unwritten.timed_calls > unwritten.calls)
        return;

    capture_add_number(writer, unwritten.timed_calls);
    capture_add_number(writer, (uint64_t)(costs.timed * picoseconds_per_tick));
    capture_add_number(writer, unwritten.calls - unwritten.timed_calls);
    capture_add_number(writer, (uint64_t)(costs.untimed * picoseconds_per_tick));
    capture_finish_record(writer, CAPTURE_RECORD_FLOW_OVERHEAD);
}

static double measure_tick(void)
{
    Moment now = take_moment();
    return (double)(now.nanoseconds - first_moment.nanoseconds) /
           (double)(now.ticks - first_moment.ticks);
}

static void serve_tracers(const WriterPass *pass, bool is_due)
{
    double nanoseconds_per_tick = measure_tick();
    atomic_store(&ended_threads, 0);

    for (Tracer *tracer = tracer_first(); tracer != NULL; tracer = tracer_next(tracer)) {
        TracerState state = tracer->state;
        bool is_written = state == TRACER_ENDED || (state == TRACER_RUNNING && is_due);
        if (is_written || (state == TRACER_RUNNING && pass->is_awaited))
            totals_update(tracer, &costs, measuring_is_on() ? &unwritten : NULL);
        if (is_written)
            pace.records += totals_write(tracer, file, nanoseconds_per_tick);
        if (state == TRACER_ENDED) {
            tracer->state = TRACER_UNUSED;
            slot_release(&tracer->slot);
        }
    }
    if (is_due) {
        write_overhead(&file->writer, nanoseconds_per_tick);
        unwritten = (CallCounts){0};
    }
}

/* It begins with an image record, like the program after an exec, and so needs no frame from the
 * rest of the file. */
static void write_tail(void)
{
    double nanoseconds_per_tick = measure_tick();
    if (tail_draft == NULL)
        tail_draft = kernel_reserve(sizeof *tail_draft);
    if (tail_draft == NULL)
        return;

    tail_draft->time = file->time;
    memset(tail_draft->written_modules, 0, sizeof tail_draft->written_modules);
    frame_table_clear(&tail_draft->frames);
    tail_begin(&tail, &tail_draft->writer);
    capture_write_image(&tail_draft->writer, &identity()->image);

    for (Tracer *tracer = tracer_first(); tracer != NULL; tracer = tracer_next(tracer)) {
        if (tracer->state == TRACER_UNUSED)
            continue;
        totals_update(tracer, &costs, measuring_is_on() ? &unwritten : NULL);
        totals_preview(tracer, tail_draft, nanoseconds_per_tick);
    }
    write_overhead(&tail_draft->writer, nanoseconds_per_tick);
    tail_finish(&tail, &tail_draft->writer);
}

static uint64_t serve(const WriterPass *pass)
{
    if (!is_prepared)
        return PASS_NEVER;

    bool is_due = pass_takes_totals(pass, &pace);
    bool is_new = !file->is_open;
    capture_file_begin_pass(file, pass);
    if (is_new)
        write_patterns();

    serve_tracers(pass, is_due);

    WriterPass own_pass = *pass;
    own_pass.flush = is_due;
    capture_file_end_pass(file, &own_pass);

    bool has_lost_tail = tail_take_removal(&tail);
    if (!is_due && (pass->flush || has_lost_tail))
        write_tail();
    return PASS_NEVER;
}

const Collector flow_collector = {
    .begin_process = begin_process,
    .end_thread = end_thread,
    .measuring_will_change = measuring_will_change,
    .on_signal = on_signal,
    .serve = serve,
};
