/* What the application remembers from one start to the next, in a key file under XDG_STATE_HOME.
 * GSettings would need its schema to be found, which it is not under just any prefix. */
#pragma once

#include <glib.h>

#define STATE_WIDTH "width"
#define STATE_HEIGHT "height"
#define STATE_IS_MAXIMIZED "maximized"
#define STATE_SHOWS_TIMELINE "timeline"
#define STATE_SHOWS_PANEL "routine-panel"
#define STATE_STYLE "style"
#define STATE_PAPER "paper"

int state_number(const char *key, int otherwise);
void state_set_number(const char *key, int number);

/* "" if there is none. */
char *state_text(const char *key);
void state_set_text(const char *key, const char *text);

/* The absolute paths of the runs that were opened last, the newest first. */
GStrv state_recent_runs(void);
void state_add_recent_run(const char *path);
