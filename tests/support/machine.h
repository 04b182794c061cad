/* What this machine allows. Each skips the test, and says why, where it returns FALSE. */
#pragma once

#include <glib.h>

gboolean machine_can_sample(const char *event);
gboolean machine_has_breakpoints(void);

/* vmon's options that turn on every collector that can work here. It skips nothing. */
const char *machine_all_collectors(void);
