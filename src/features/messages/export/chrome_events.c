#include "features/messages/export/chrome_events.h"

#include "features/messages/export/decimal.h"

#include <json-glib/json-glib.h>
#include <math.h>

enum {
    LONGEST_NAME = 400, /* It is repeated in every event. */
    NANOSECOND_DECIMALS = 3,
};

static char *quote(const char *text)
{
    g_autofree char *shortened = text_shorten(text, LONGEST_NAME);
    g_autoptr(JsonNode) node = json_node_init_string(json_node_alloc(), shortened);
    return json_to_string(node, FALSE);
}

const char *chrome_quote(Chrome *chrome, const char *text)
{
    char *quoted = g_hash_table_lookup(chrome->quoted_texts, text);
    if (quoted == NULL) {
        quoted = quote(text);
        g_hash_table_insert(chrome->quoted_texts, (gpointer)text, quoted);
    }
    return quoted;
}

/* Whole nanoseconds, so that slices which touch do not overlap by a rounding. */
static double microseconds(double seconds)
{
    return rint(seconds * 1e9) / 1e3;
}

void chrome_begin_event(Chrome *chrome, char phase, Track track, const char *name, double time)
{
    fprintf(chrome->output, "%s\n{\"ph\":\"%c\",\"pid\":%u,\"tid\":%u,\"name\":%s,\"ts\":%s",
            chrome->has_events ? "," : "", phase, track.process, track.number,
            chrome_quote(chrome, name), decimal(microseconds(time), NANOSECOND_DECIMALS).text);
    chrome->has_events = TRUE;
}

void chrome_begin_slice(Chrome *chrome, Track track, const char *category, const char *name,
                        double from, double to)
{
    from = CLAMP(from, chrome->query->from, chrome->query->to);
    to = CLAMP(to, from, chrome->query->to);
    chrome_begin_event(chrome, 'X', track, name, from);
    fprintf(chrome->output, ",\"dur\":%s,\"cat\":\"%s\"",
            decimal(microseconds(to) - microseconds(from), NANOSECOND_DECIMALS).text, category);
}

void chrome_name_process(Chrome *chrome, guint process_index)
{
    const Process *process = profile_process(chrome->query->profile, process_index);
    Track track = {process_index + 1};

    chrome_begin_event(chrome, 'M', track, "process_name", 0);
    fprintf(chrome->output, ",\"args\":{\"name\":%s}}", chrome_quote(chrome, process->label));
    chrome_begin_event(chrome, 'M', track, "process_sort_index", 0);
    fprintf(chrome->output, ",\"args\":{\"sort_index\":%u}}", process_index);
}

/* Its number is above every process's, since an equal one would mean a main thread. */
Track chrome_add_track(Chrome *chrome, guint process_index, const char *name)
{
    Track track = {process_index + 1,
                   chrome->query->profile->processes->len + ++chrome->track_count};
    g_autofree char *quoted = quote(name);

    chrome_begin_event(chrome, 'M', track, "thread_name", 0);
    fprintf(chrome->output, ",\"args\":{\"name\":%s}}", quoted);
    return track;
}
