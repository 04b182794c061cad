#include "apps/vmon/events.h"

#include "events/event_list.h"
#include "events/papi_library.h"
#include "format/run_layout.h"
#include "model/error.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum {
    NAME_WIDTH = 32,
    LONGEST_DESCRIPTION = 62,
};

/* A threshold of 0 only counts. */
static const char *try_kernel_event(const KernelEvent *event, uint64_t threshold)
{
    int descriptor = kernel_event_open(event, threshold);
    if (descriptor < 0)
        return kernel_event_explain(-descriptor);
    close(descriptor);
    return NULL;
}

static const char *try_event(const NamedEvent *event, uint64_t threshold)
{
    /* A library's own events exist only once it is loaded. */
    if (event->source == EVENT_CPU_TIME || (threshold == 0 && event_is_time(event)) ||
        g_str_has_prefix(event->name, "sde:::"))
        return NULL;
    if (event->source == EVENT_OF_KERNEL)
        return try_kernel_event(event->kernel_event, threshold);
    return papi_event_try(event->name,
                          g_strcmp0(g_getenv(RUN_VARIABLE_POLL), "1") == 0 ? 0 : threshold);
}

static gboolean check_list(const char *text, gboolean is_sampled, GError **error)
{
    EventList list;
    const char *fault = event_list_parse(&list, text != NULL ? text : "");
    if (fault != NULL)
        return vprof_fail(error, VPROF_ERROR_USAGE, _("in the events '%s': %s"), text, _(fault));

    for (const NamedEvent *event = list.events; event < list.events + list.count; event++) {
        const char *failure = try_event(event, is_sampled ? event_threshold(event, 0) : 0);
        if (failure != NULL)
            return vprof_fail(error, VPROF_ERROR_INPUT,
                              is_sampled
                                  ? _("%s cannot be sampled: %s. CPU time (PROF) and all that "
                                      "vmon --list-events shows are available")
                                  : _("%s cannot be counted: %s. task-clock and all that vmon "
                                      "--list-events shows are available"),
                              event->name, _(failure));
    }
    return TRUE;
}

gboolean events_check(const Options *options, GError **error)
{
    const char *sampled = options->events != NULL ? options->events : g_getenv(RUN_VARIABLE_EVENTS);
    const char *counted =
        options->counted != NULL ? options->counted : g_getenv(RUN_VARIABLE_COUNT);
    return check_list(sampled, TRUE, error) && check_list(counted, FALSE, error);
}

char *events_explain_rate(int rate)
{
    struct timespec tick = {0};
    clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
    int highest_rate = (int)(1e9 / (double)MAX(tick.tv_nsec, 1) + 0.5);
    if (rate <= highest_rate)
        return NULL;

    const char *failure =
        try_kernel_event(kernel_event_named("task-clock"), (uint64_t)(1e9 / rate));
    if (failure == NULL && rate > RUN_HIGHEST_RATE)
        return g_strdup_printf(_("sampling at %d Hz, the highest rate"), RUN_HIGHEST_RATE);
    if (failure == NULL)
        return NULL;
    return g_strdup_printf(_("sampling at %d Hz, since a higher rate needs perf events (%s)"),
                           highest_rate, _(failure));
}

static void print_event(const char *name, const char *description, gboolean can_be_sampled)
{
    g_autofree char *line = g_utf8_make_valid(description, (gssize)strcspn(description, "\n"));
    g_autofree char *start =
        g_utf8_substring(line, 0, MIN(g_utf8_strlen(line, -1), LONGEST_DESCRIPTION));
    printf("  %-*s %s%s\n", NAME_WIDTH, name, start, can_be_sampled ? "" : _(" (--count only)"));
}

static void print_if_working(const char *name, const char *description, void *count)
{
    if (papi_event_try(name, 0) != NULL)
        return;
    print_event(name, description, papi_event_try(name, EVENT_USUAL_THRESHOLD) == NULL);
    (*(guint *)count)++;
}

static void list_kernel_events(void)
{
    const char *first_failure = NULL;
    printf("\n%s\n", _("The kernel's events:"));

    for (const KernelEvent *event = kernel_events; event->name != NULL; event++) {
        const char *failure = try_kernel_event(event, 0);
        if (failure == NULL || event->is_time)
            print_event(event->name, _(event->description),
                        try_kernel_event(event, event->usual_threshold) == NULL);
        if (first_failure == NULL && !event->is_in_kernel)
            first_failure = failure;
    }
    if (first_failure != NULL)
        printf(_("  Others are missing: %s.\n"), _(first_failure));
}

static void list_papi_events(const char *title, gboolean is_native)
{
    guint count = 0;
    printf("\n%s\n", title);
    papi_visit_events(is_native, print_if_working, &count);

    const char *failure = count == 0 ? papi_event_try("PAPI_TOT_CYC", 0) : NULL;
    if (failure != NULL)
        printf(_("  None: %s.\n"), _(failure));
}

void events_list(void)
{
    printf("%s\n", _("Always available:"));
    print_event("PROF", _("CPU time, the default"), TRUE);
    list_kernel_events();
    list_papi_events(_("PAPI's presets:"), FALSE);
    list_papi_events(_("PAPI's native events:"), TRUE);
}
