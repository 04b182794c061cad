#include "present/charts/playhead.h"

#include <math.h>

void playhead_move(Playhead *playhead, double time)
{
    playhead->cursor = CLAMP(time, playhead->time.lowest, playhead->end);
    playhead->shows_cursor = TRUE;
    viewport_bring_into_view(&playhead->time, playhead->cursor);
}

char *playhead_format_time(const Playhead *playhead, double time)
{
    static const double told_apart_in_view = 1000;
    static const int nanosecond_decimals = 9;

    UnitScale scale = unit_scale_for(UNIT_SECONDS, playhead->time.to);
    double step = viewport_span(&playhead->time) / told_apart_in_view / scale.size;
    int decimals = CLAMP((int)ceil(-log10(step)), 0, nanosecond_decimals);
    return g_strdup_printf("%'.*f %s", decimals, time / scale.size, scale.symbol);
}
