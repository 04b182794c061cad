#include "support/machine.h"

#include "support/harness.h"

static gboolean works(const char *options)
{
    g_autoptr(Outcome) outcome = shell("vmon --no-names -o probe %s true", options);
    if (outcome->status != 0)
        g_test_skip(g_strchomp(outcome->errors));
    return outcome->status == 0;
}

gboolean machine_can_sample(const char *event)
{
    g_autofree char *options = g_strconcat("--event ", event, NULL);
    return works(options);
}

gboolean machine_has_breakpoints(void)
{
    return works("--trigger exit");
}
