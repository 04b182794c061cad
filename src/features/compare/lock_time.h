/* The work that threads have done under one lock, and so one after the other. */
#pragma once

#include "features/budget/budget.h"

/* Time that a free CPU would not have shortened. Any other wait may be for a thread without one. */
static inline gboolean time_use_is_own(const TimeUse *use)
{
    return !time_use_lacks_cpu(use) && (use->reason == NOT_A_WAIT || use->reason == WAIT_SLEEP ||
                                        use->reason == WAIT_FILE || use->reason == WAIT_PAGING);
}

/* The most own time that was spent holding any one lock. It counts only the lines at which a holder
 * was seen, so it may be much too low, and is 0 for locks whose holder is unknown. */
double lock_time_longest(const Query *query);
