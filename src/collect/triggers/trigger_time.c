#include "collect/triggers/trigger_time.h"

#include "collect/runtime/measuring.h"
#include "collect/runtime/output/totals_output.h"
#include "collect/runtime/system/spin_lock.h"

static SpinLock lock;
static const char *span_name;
static bool span_is_found;
static int threads_inside;
static _Atomic uint64_t counted_until_ns; /* 0 while it is closed. */

static _Atomic uint64_t unwritten_entries;
static _Atomic uint64_t unwritten_ns;
static bool is_announced;

void trigger_time_reset(const char *name, bool is_found, int inside)
{
    spin_lock_reset(&lock);
    span_name = name;
    span_is_found = is_found;
    threads_inside = inside;
    counted_until_ns = inside > 0 ? kernel_clock_ns(CLOCK_MONOTONIC) : 0;
    unwritten_entries = 0;
    unwritten_ns = 0;
    is_announced = false;

    if (inside == 0)
        measuring_hold_off(MEASURING_OUTSIDE_TRIGGER);
}

bool trigger_time_is_open(void)
{
    return threads_inside > 0;
}

static void set_inside(int count)
{
    if (threads_inside == 0 && count > 0) {
        measuring_release(MEASURING_OUTSIDE_TRIGGER);
        counted_until_ns = kernel_clock_ns(CLOCK_MONOTONIC);
    } else if (threads_inside > 0 && count == 0) {
        uint64_t since = atomic_exchange(&counted_until_ns, 0);
        unwritten_ns += kernel_clock_ns(CLOCK_MONOTONIC) - since;
        measuring_hold_off(MEASURING_OUTSIDE_TRIGGER);
    }
    unwritten_entries += count > threads_inside;
    threads_inside = count;
}

void trigger_time_enter(void)
{
    spin_lock(&lock);
    set_inside(threads_inside + 1);
    spin_unlock(&lock);
}

void trigger_time_leave(void)
{
    spin_lock(&lock);
    set_inside(threads_inside > 0 ? threads_inside - 1 : 0);
    spin_unlock(&lock);
}

void trigger_time_start(void)
{
    spin_lock(&lock);
    set_inside(1);
    spin_unlock(&lock);
}

void trigger_time_stop(void)
{
    spin_lock(&lock);
    set_inside(0);
    spin_unlock(&lock);
}

/* The writer thread takes no lock, since its holder may be waiting for the writer thread. */
void trigger_time_write(TotalsOutput *output)
{
    uint64_t since = counted_until_ns;
    uint64_t now = kernel_clock_ns(CLOCK_MONOTONIC);
    if (since != 0 && atomic_compare_exchange_strong(&counted_until_ns, &since, now))
        unwritten_ns += now - since;
    if (is_announced && unwritten_entries == 0 && unwritten_ns == 0)
        return;

    CaptureWriter *writer = output->writer;
    is_announced |= !output->is_provisional;
    capture_add_number(writer, output->pass->time);
    capture_add_text(writer, span_name);
    capture_add_number(writer, span_is_found);
    capture_add_number(writer, TOTALS_TAKE(output, &unwritten_entries));
    capture_add_number(writer, TOTALS_TAKE(output, &unwritten_ns));
    totals_finish_record(output, CAPTURE_RECORD_SPAN);
}
