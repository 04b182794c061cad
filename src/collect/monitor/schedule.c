#include "collect/monitor/schedule.h"

#include "collect/runtime/collector.h"
#include "collect/runtime/settings.h"

Schedule schedule_from_environment(void)
{
    bool wants_curve = library.wants_memory_curve;
    uint64_t milliseconds = settings_read_number("PROCMON_TIME", 0, 0);

    return (Schedule){
        .follows_age = wants_curve && milliseconds == 0,
        .period = milliseconds * 1000,
        .print_every = settings_read_number("PROCMON_INTERVAL", 0, wants_curve ? 1 : 0),
        .fewest_kept = settings_read_number("PROCMON_MIN", 0, 0),
    };
}
