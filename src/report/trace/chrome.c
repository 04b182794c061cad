#include "report/trace/chrome.h"

#include "analysis/trace/tally.h"
#include "model/error.h"
#include "report/trace/chrome_events.h"

#include <glib/gi18n.h>
#include <math.h>

static void write_counter(Chrome *chrome, guint process_index, Metric metric)
{
    const Analysis *analysis = chrome->analysis;
    const Process *process = profile_process(analysis->profile, process_index);

    for (guint i = 0; i < process->readings->len; i++) {
        const Reading *reading = process_reading(process, i);
        double time = process->start + reading->time;
        if (time < analysis->from || time > analysis->to || !isfinite(reading->values[metric]))
            continue;

        chrome_begin_event(chrome, 'C', (Track){process_index + 1}, metric_title(metric), time);
        fprintf(chrome->output, ",\"cat\":\"memory\",\"args\":{\"bytes\":%.0f}}",
                reading->values[metric]);
    }
}

gboolean chrome_write(const Analysis *analysis, FILE *output, GError **error)
{
    if (analysis->profile->duration == 0 && !analysis_has_trace(analysis))
        return vprof_fail(error, VPROF_ERROR_INPUT,
                          _("these files do not say when anything happened, so there is no "
                            "timeline to write"));

    g_autoptr(GHashTable) quoted_texts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Chrome chrome = {analysis, output, quoted_texts};

    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", output);
    for (guint i = 0; i < analysis->processes->len; i++) {
        guint index = analysis_process_index(analysis, i);
        chrome_name_process(&chrome, index);
        chrome_write_samples(&chrome, index);
        write_counter(&chrome, index, METRIC_RESIDENT);
        write_counter(&chrome, index, METRIC_ALLOCATED);
    }
    chrome_write_lanes(&chrome);
    fputs("\n]}\n", output);
    return TRUE;
}
