/* What this machine allows. Each skips the test, and says why, where it returns FALSE. */
#pragma once

#include <glib.h>

gboolean machine_can_sample(const char *event);
gboolean machine_has_breakpoints(void);
