#include "features/openmp/regions.h"

#include "model/order.h"

#include <math.h>

/* One region in one process. */
typedef struct {
    RegionTally sum;
    GArray *members; /* By number. */
} Part;

static void clear_region(gpointer data)
{
    Region *region = data;
    g_free(region->name);
    g_array_unref(region->members);
    g_array_unref(region->threads);
    g_array_unref(region->process_seconds);
}

static void clear_part(gpointer part)
{
    g_array_unref(((Part *)part)->members);
}

static Part *part_at(GArray *parts, IdMap *positions, FrameId place)
{
    if (id_map_get(positions, place) == NO_ID) {
        Part part = {{.place = place}, g_array_new(FALSE, TRUE, sizeof(RegionMember))};
        id_map_set(positions, place, parts->len);
        g_array_append_val(parts, part);
    }
    return &g_array_index(parts, Part, id_map_get(positions, place));
}

static void add_member_tally(Part *part, const MemberTally *tally)
{
    if (tally->number >= part->members->len)
        g_array_set_size(part->members, tally->number + 1);

    RegionMember *member = &g_array_index(part->members, RegionMember, tally->number);
    member->number = tally->number;
    member->tid = tally->tid;
    member->entries += tally->entries;
    member->work_seconds += tally->work_seconds;
    member->work_cpu_seconds += tally->work_cpu_seconds;
}

static GArray *sum_process(const Filter *filter, const Process *process)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_autoptr(IdMap) positions = id_map_new();
    g_array_set_clear_func(parts, clear_part);

    for (guint i = 0; i < process->regions->len; i++) {
        const RegionTally *tally = &g_array_index(process->regions, RegionTally, i);
        if (!filter_keeps_tally(filter, process, tally->time))
            continue;
        RegionTally *sum = &part_at(parts, positions, tally->place)->sum;
        sum->entries += tally->entries;
        sum->seconds += tally->seconds;
        sum->outermost_seconds += tally->outermost_seconds;
        sum->imbalance_seconds += tally->imbalance_seconds;
        sum->has_tasks |= tally->has_tasks;
    }
    for (guint i = 0; i < process->members->len; i++) {
        const MemberTally *tally = &g_array_index(process->members, MemberTally, i);
        if (filter_keeps_tally(filter, process, tally->time) && tally->number < REGION_MOST_THREADS)
            add_member_tally(part_at(parts, positions, tally->place), tally);
    }
    return parts;
}

/* Tasks run within the barriers, so there it is only the totals that can be compared. */
static double imbalance_of(const Part *part)
{
    if (!part->sum.has_tasks || part->members->len == 0)
        return part->sum.imbalance_seconds;

    double longest = 0;
    double sum = 0;
    for (guint i = 0; i < part->members->len; i++) {
        longest = fmax(longest, g_array_index(part->members, RegionMember, i).work_cpu_seconds);
        sum += g_array_index(part->members, RegionMember, i).work_cpu_seconds;
    }
    return longest - sum / part->members->len;
}

static Region make_region(const Code *code, FrameId place)
{
    /* A body's place is its first instruction, and a fork's is the call. */
    Site site = *code_outermost_site(code, place);
    const Function *function = code_function(code, site.function);
    if (function->owner != NULL)
        site = (Site){site.function, function->file, function->line};
    else
        site = *code_site(code, place, 0);

    function = code_function(code, site.function);
    const char *owner = function->owner != NULL ? function->owner : function->name;
    g_autofree char *line = site.file != NULL ? site_format(&site) : NULL;
    gboolean has_owner = function->owner != NULL && function->owner_id != NO_ID;

    return (Region){
        .name = line != NULL ? g_strdup_printf("%s (%s)", owner, line) : g_strdup(function->name),
        .site = site,
        .function = has_owner ? function->owner_id : site.function,
    };
}

static Region *region_at(GArray *regions, GHashTable *positions, const Code *code, FrameId place)
{
    Region region = make_region(code, place);
    gpointer position = NULL;
    if (g_hash_table_lookup_extended(positions, region.name, NULL, &position)) {
        g_free(region.name);
        return &g_array_index(regions, Region, GPOINTER_TO_UINT(position));
    }

    region.members = g_array_new(FALSE, FALSE, sizeof(RegionMember));
    region.threads = g_array_new(FALSE, TRUE, sizeof(RegionThread));
    region.process_seconds = g_array_new(FALSE, TRUE, sizeof(double));
    g_hash_table_insert(positions, region.name, GUINT_TO_POINTER(regions->len));
    g_array_append_val(regions, region);
    return &g_array_index(regions, Region, regions->len - 1);
}

static void add_part(Region *region, const Part *part, guint process)
{
    guint known = region->members->len;
    if (known == 0 || g_array_index(region->members, RegionMember, known - 1).process != process)
        region->process_count++;
    region->entries += part->sum.entries;
    region->seconds += part->sum.seconds;
    region->outermost_seconds += part->sum.outermost_seconds;
    region->imbalance_seconds += imbalance_of(part);
    g_array_set_size(region->process_seconds, process + 1);
    g_array_index(region->process_seconds, double, process) += part->sum.seconds;
    g_array_set_size(region->threads, MAX(region->threads->len, part->members->len));

    for (guint number = 0; number < part->members->len; number++) {
        RegionMember member = g_array_index(part->members, RegionMember, number);
        double presence = part->sum.entries > 0 ? fmin(member.entries / part->sum.entries, 1) : 1;
        member.process = process;
        member.wait_seconds = fmax(presence * part->sum.seconds - member.work_seconds, 0);
        g_array_append_val(region->members, member);

        g_array_index(region->threads, RegionThread, number).work_seconds += member.work_seconds;
        g_array_index(region->threads, RegionThread, number).wait_seconds += member.wait_seconds;
    }
}

static void take_means(Region *region)
{
    double count = region->process_count;
    region->entries /= count;
    region->seconds /= count;
    region->outermost_seconds /= count;
    region->imbalance_seconds /= count;

    for (guint number = 0; number < region->threads->len; number++) {
        g_array_index(region->threads, RegionThread, number).work_seconds /= count;
        g_array_index(region->threads, RegionThread, number).wait_seconds /= count;
    }
}

static int compare_regions(gconstpointer first, gconstpointer second)
{
    const Region *a = first;
    const Region *b = second;
    return a->seconds != b->seconds ? ORDER_DESCENDING(a->seconds, b->seconds)
                                    : strcmp(a->name, b->name);
}

static GArray *sum_regions(const Query *query)
{
    GArray *regions = g_array_new(FALSE, FALSE, sizeof(Region));
    g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);

    g_array_set_clear_func(regions, clear_region);

    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        if (process->regions->len == 0)
            continue;

        g_autoptr(GArray) parts = sum_process(query->filter, process);
        for (guint j = 0; j < parts->len; j++) {
            const Part *part = &g_array_index(parts, Part, j);
            add_part(region_at(regions, positions, query->profile->code, part->sum.place), part,
                     query_process_index(query, i));
        }
    }

    for (guint i = 0; i < regions->len; i++)
        take_means(&g_array_index(regions, Region, i));
    g_array_sort(regions, compare_regions);
    return regions;
}

QUERY_DEFINE_CACHED(const GArray *, query_regions, sum_regions, g_array_unref)
