#include "model/trace/trace.h"

#include <glib/gi18n.h>

enum {
    LONGEST_NAME = 80,
};

static guint hash_site(gconstpointer data)
{
    const TraceSite *site = data;
    return (g_direct_hash(site->name) * 31 + g_direct_hash(site->caller)) * 31 + site->frame +
           site->line;
}

static gboolean equal_sites(gconstpointer first, gconstpointer second)
{
    const TraceSite *a = first;
    const TraceSite *b = second;
    return a->name == b->name && a->is_region == b->is_region && a->frame == b->frame &&
           a->caller == b->caller && a->file == b->file && a->line == b->line;
}

Trace *trace_new(Strings *strings)
{
    Trace *trace = g_new0(Trace, 1);
    trace->strings = strings;
    trace->lanes = g_ptr_array_new_with_free_func((GDestroyNotify)lane_free);
    trace->sites = g_array_new(FALSE, FALSE, sizeof(TraceSite));
    trace->site_ids = g_hash_table_new_full(hash_site, equal_sites, g_free, NULL);
    trace->context_ids = id_map_new();
    trace->collectives = g_array_new(FALSE, FALSE, sizeof(Collective));
    trace->members = g_array_new(FALSE, FALSE, sizeof(LaneEntry));
    return trace;
}

void trace_free(Trace *trace)
{
    g_array_unref(trace->members);
    g_array_unref(trace->collectives);
    id_map_free(trace->context_ids);
    g_hash_table_unref(trace->site_ids);
    g_array_unref(trace->sites);
    g_ptr_array_unref(trace->lanes);
    g_free(trace);
}

Lane *trace_add_lane(Trace *trace, Process *process, Address address, guint32 tid)
{
    if (trace->lanes->len >= TRACE_MOST_LANES)
        return NULL;

    Lane *lane = lane_new(process, address, tid);
    g_ptr_array_add(trace->lanes, lane);
    return lane;
}

TraceSiteId trace_add_site(Trace *trace, const TraceSite *site)
{
    TraceSite interned = *site;
    interned.name = strings_text(trace->strings, site->name);
    interned.caller = strings_text(trace->strings, site->caller);
    interned.file = strings_text(trace->strings, site->file);

    gpointer id = NULL;
    if (g_hash_table_lookup_extended(trace->site_ids, &interned, NULL, &id))
        return GPOINTER_TO_UINT(id);

    g_hash_table_insert(trace->site_ids, g_memdup2(&interned, sizeof interned),
                        GUINT_TO_POINTER(trace->sites->len));
    g_array_append_val(trace->sites, interned);
    return trace->sites->len - 1;
}

TraceSiteId trace_add_call_name(Trace *trace, const char *name)
{
    return trace_add_site(trace, &(TraceSite){name, FALSE, NO_ID, NO_ID});
}

TraceSiteId trace_add_region_name(Trace *trace, const char *name)
{
    return trace_add_site(trace, &(TraceSite){name, TRUE, NO_ID, NO_ID});
}

guint32 trace_add_context(Trace *trace, guint64 key)
{
    guint32 id = id_map_get(trace->context_ids, key);
    if (id == NO_ID) {
        id = trace->context_count++;
        id_map_set(trace->context_ids, key, id);
    }
    return id;
}

static char *describe_place(const TraceSite *site)
{
    if (site->caller == NULL)
        return NULL;

    g_autofree char *caller = text_shorten(site->caller, LONGEST_NAME);
    if (site->file == NULL)
        return g_steal_pointer(&caller);
    return g_strdup_printf(_("%s, at %s:%u"), caller, text_base_name(site->file), site->line);
}

char *trace_site_describe(const TraceSite *site)
{
    g_autofree char *name = text_shorten(site->name, LONGEST_NAME);
    g_autofree char *place = describe_place(site);

    /* Translators: "MPI_Recv in solve, at cg.c:42". */
    return place != NULL ? g_strdup_printf(_("%s in %s"), name, place) : g_steal_pointer(&name);
}
