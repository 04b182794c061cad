/* The time in view and the time cursor, which several charts can share, and the window can play. */
#pragma once

#include "present/charts/viewport.h"

typedef struct Playhead Playhead;

struct Playhead {
    Viewport time;
    double end; /* The viewport reaches further where the range is too short to show. */
    double cursor;
    gboolean shows_cursor;
    gboolean is_playing;

    void (*step)(Playhead *playhead, gboolean is_forwards); /* To the next thing that happens. */
};

/* Keeps it within the range, and in view. */
void playhead_move(Playhead *playhead, double time);

/* With as many digits as the zoom can tell apart. */
char *playhead_format_time(const Playhead *playhead, double time);
