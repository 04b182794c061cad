#include "collect/runtime/measuring.h"

#include "collect/runtime/collector.h"
#include "collect/runtime/system/kernel.h"

static atomic_uint reasons;
static atomic_uint releases;
static atomic_bool is_partial;
static _Atomic uint64_t begin_boot_ns;

bool measuring_is_on(void)
{
    return atomic_load(&reasons) == 0;
}

MeasuringMark measuring_mark(void)
{
    return (MeasuringMark){releases, measuring_is_on()};
}

bool measuring_was_on_since(MeasuringMark mark)
{
    return mark.was_on || mark.releases != releases;
}

MeasuringState measuring_state(void)
{
    return (MeasuringState){atomic_load(&is_partial), atomic_load(&begin_boot_ns)};
}

void measuring_hold_off(MeasuringReason reason)
{
    atomic_store(&is_partial, true);
    if (measuring_is_on())
        FOR_EACH_COLLECTOR(measuring_will_change, false)
    atomic_fetch_or(&reasons, reason);
}

void measuring_release(MeasuringReason reason)
{
    if (atomic_load(&reasons) == reason)
        FOR_EACH_COLLECTOR(measuring_will_change, true)
    if (atomic_fetch_and(&reasons, ~(unsigned)reason) == reason)
        releases++;
}

void measuring_disown_the_past(void)
{
    atomic_store(&begin_boot_ns, kernel_clock_ns(CLOCK_BOOTTIME));
}
