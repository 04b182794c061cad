#include "collect/blocked/blocked.h"

#include "collect/blocked/lock_holder.h"
#include "collect/blocked/look.h"
#include "collect/blocked/short_slice.h"
#include "collect/blocked/wait_records.h"
#include "collect/runtime/identity.h"
#include "collect/runtime/settings.h"
#include "collect/runtime/system/hash.h"
#include "collect/runtime/system/kernel.h"
#include "format/run_layout.h"

#include <sys/resource.h>

/* Times are in microseconds. Looks grow rarer with a process's age, with what they cost, and while
 * they find nothing new. */
enum {
    YOUNG_AGE = 3000000,
    YOUNG_PERIOD = 4000,
    SHORTEST_PERIOD = 10000,
    LONGEST_PERIOD = 200000,
    LOOKS_PER_AGE = 2000,

    LOOKS_UNTIL_QUIET = 64,
    QUIET_FACTOR = 4,

    /* While no thread goes to sleep, there is nothing to find but a first wait. */
    LOOKS_UNTIL_SLEEPLESS = 16,
    SLEEPLESS_LOOKS_PER_AGE = 50,

    YOUNG_REST_PER_COST = 50,
    REST_PER_COST = 500,
    LOOKS_IN_MEAN_COST = 16,

    TIMES_PER_AGE = 300,
    TIMES_REST_PER_COST = 1500,
    LONGEST_TIMES_PAUSE = 30000000,
};

typedef struct {
    uint64_t next_look;
    uint64_t next_times;
    uint64_t mean_cost_ns;
    uint64_t looks_without_news;
    uint64_t looks_without_sleep;
    long sleeps_seen;
    unsigned ends_seen;
} Pace;

static bool is_wanted;
static Pace pace;

static void begin_process(void)
{
    if (!identity()->is_fork)
        is_wanted = settings_read_number(RUN_VARIABLE_BLOCKED, 0, 1) != 0;
    pace = (Pace){0};
    watched_threads_forget();
    wait_records_forget();
    modules_forget_unloads();
}

static void begin_thread(void)
{
    if (is_wanted)
        watched_thread_begin();
}

static uint64_t clamp(uint64_t value, uint64_t lowest, uint64_t highest)
{
    if (value < lowest)
        return lowest;
    return value < highest ? value : highest;
}

static uint64_t look_period(uint64_t age)
{
    bool is_young = age < YOUNG_AGE;
    uint64_t usual =
        is_young ? YOUNG_PERIOD : clamp(age / LOOKS_PER_AGE, SHORTEST_PERIOD, LONGEST_PERIOD);
    if (pace.looks_without_news >= LOOKS_UNTIL_QUIET)
        usual = clamp(usual * QUIET_FACTOR, 0, LONGEST_PERIOD);
    if (pace.looks_without_sleep >= LOOKS_UNTIL_SLEEPLESS)
        usual = clamp(age / SLEEPLESS_LOOKS_PER_AGE, usual, LONGEST_PERIOD);

    uint64_t affordable =
        pace.mean_cost_ns * (is_young ? YOUNG_REST_PER_COST : REST_PER_COST) / 1000;
    return usual > affordable ? usual : affordable;
}

/* At random, so as not to fall in with the program's rhythm. */
static void plan_next_look(uint64_t age)
{
    uint64_t period = look_period(age);
    pace.next_look = age + period / 2 + hash_mix(age, pace.mean_cost_ns) / 1024 % period;
}

/* They cost a record for every thread, however long it has slept. */
static void plan_next_times(uint64_t age, uint64_t cost_ns)
{
    uint64_t affordable = age < YOUNG_AGE ? 0 : cost_ns * TIMES_REST_PER_COST / 1000;
    uint64_t usual = age / TIMES_PER_AGE;
    pace.next_times = age + clamp(usual > affordable ? usual : affordable, 0, LONGEST_TIMES_PAUSE);
}

/* Whether any of the program's threads has gone to sleep since the last call. */
static bool take_sleeps(void)
{
    struct rusage process = {0};
    struct rusage writer_thread = {0};
    if (KERNEL_CALL(SYS_getrusage, RUSAGE_SELF, (long)&process) != 0 ||
        KERNEL_CALL(SYS_getrusage, RUSAGE_THREAD, (long)&writer_thread) != 0)
        return true;

    long before = pace.sleeps_seen;
    pace.sleeps_seen = process.ru_nvcsw - writer_thread.ru_nvcsw;
    return pace.sleeps_seen != before;
}

static void look_at_all(const Look *look, bool is_due)
{
    for (WatchedThread *thread = NULL; (thread = watched_thread_after(thread)) != NULL;) {
        if (thread->state == THREAD_ENDED)
            look_at_ended_thread(look, thread);
        else if ((is_due || look->writes_times) && look_at_thread(look, thread))
            pace.looks_without_news = 0;
    }
}

static void forget_files(void)
{
    for (WatchedThread *thread = NULL; (thread = watched_thread_after(thread)) != NULL;)
        task_forget_files(&thread->task);
    task_forget_open_count();
}

static uint64_t serve(const WriterPass *pass)
{
    if (!is_wanted)
        return PASS_NEVER;

    /* The first pass of a writer thread. */
    if (pace.next_look == 0) {
        short_slice_ask();
        plan_next_look(pass->time);
    }

    /* A thread that has asked for this pass is blocked only because of us. */
    bool is_periodic = pass->kind == PASS_PERIODIC;
    bool is_due = is_periodic && pass->time >= pace.next_look;
    bool writes_times = !is_periodic || (pass->flush && pass->time >= pace.next_times);
    unsigned ends = watched_threads_count_ends();
    if (!is_due && !writes_times && ends == pace.ends_seen)
        return pace.next_look;
    pace.ends_seen = ends;

    uint64_t start_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    Look look = {
        .file = pass->capture,
        .time = kernel_clock_ns(CLOCK_BOOTTIME),
        .period = 1000 * look_period(pass->time),
        .seeks_waits = is_periodic && !pass->is_awaited && measuring_is_on(),
        .none_has_slept = is_due && !take_sleeps(),
        .writes_times = writes_times,
    };
    look_at_all(&look, is_due);

    uint64_t cost_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns;
    if (writes_times)
        plan_next_times(pass->time, cost_ns);
    if (is_due) {
        pace.mean_cost_ns += cost_ns / LOOKS_IN_MEAN_COST - pace.mean_cost_ns / LOOKS_IN_MEAN_COST;
        pace.looks_without_news++;
        pace.looks_without_sleep = look.none_has_slept ? pace.looks_without_sleep + 1 : 0;
        plan_next_look(pass->time);
    }
    if (!is_periodic) {
        forget_files();
        pace.next_look = 0;
    }
    return pace.next_look;
}

const Collector blocked_collector = {
    .begin_process = begin_process,
    .begin_thread = begin_thread,
    .end_thread = watched_thread_end,
    .on_signal = lock_holder_answer,
    .serve = serve,
};
