#include "features/messages/export/chrome.h"

#include "features/messages/analysis/tally.h"
#include "features/messages/export/chrome_events.h"
#include "model/error.h"

#include <glib/gi18n.h>
#include <math.h>

static void write_counter(Chrome *chrome, guint process_index, Gauge gauge)
{
    const Query *query = chrome->query;
    const Process *process = profile_process(query->profile, process_index);

    for (guint i = 0; i < process->readings->len; i++) {
        const Reading *reading = process_reading(process, i);
        double time = process->start + reading->time;
        if (time < query->from || time > query->to || !isfinite(reading->values[gauge]))
            continue;

        chrome_begin_event(chrome, 'C', (Track){process_index + 1}, gauge_title(gauge), time);
        fprintf(chrome->output, ",\"cat\":\"memory\",\"args\":{\"bytes\":%.0f}}",
                reading->values[gauge]);
    }
}

gboolean chrome_write(const Query *query, FILE *output, GError **error)
{
    if (query->profile->duration == 0 && !query_has_trace(query))
        return vprof_fail(error, VPROF_ERROR_INPUT,
                          _("these files do not say when anything happened, so there is no "
                            "timeline to write"));

    g_autoptr(GHashTable) quoted_texts = g_hash_table_new_full(NULL, NULL, NULL, g_free);

    /* A thread's timeline shows the stacks that the thread itself had. */
    g_autoptr(Filter) filter = filter_copy(query->filter);
    filter->shows_runtime = TRUE;
    g_autoptr(Query) with_runtime = query_new_like(query, query->metric, filter);
    Chrome chrome = {with_runtime, output, quoted_texts};

    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", output);
    for (guint i = 0; i < query->processes->len; i++) {
        guint index = query_process_index(query, i);
        chrome_name_process(&chrome, index);
        chrome_write_samples(&chrome, index);
        write_counter(&chrome, index, GAUGE_RESIDENT);
        write_counter(&chrome, index, GAUGE_ALLOCATED);
    }
    chrome_write_lanes(&chrome);
    fputs("\n]}\n", output);
    return TRUE;
}
