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

const char *machine_all_collectors(void)
{
    static GString *options;
    static const char *const wishes[] = {"--messages", "--event PROF,page-faults",
                                         "--count page-faults"};
    if (options != NULL)
        return options->str;

    options = g_string_new("--io --rate 1000 --count task-clock");
    for (gsize i = 0; i < G_N_ELEMENTS(wishes); i++) {
        g_autoptr(Outcome) outcome =
            shell("vmon --no-names -o probe %s true; s=$?; rm -rf probe; exit $s", wishes[i]);
        if (outcome->status == 0)
            g_string_append_printf(options, " %s", wishes[i]);
    }
    return options->str;
}
