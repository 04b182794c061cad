#include "features/openmp/serial_part.h"

#include "features/budget/budget.h"
#include "features/openmp/regions.h"
#include "query/own_code.h"

#include <glib/gi18n.h>
#include <math.h>

#define LARGE_SHARE 0.5
#define SMALLEST_SECONDS 0.5

/* Seconds are summed over the threads that start regions. */
typedef struct {
    const Query *query;
    const gboolean *is_in_region; /* By recorded stack. */
    IdMap *starters;              /* By process index and tid. */
    double all;                   /* Without their wait for a CPU. */
    double serial;
    double *serial_by_function;
} SerialPart;

static gboolean *find_stacks_in_regions(const Code *code)
{
    gboolean *is_in_region = g_new0(gboolean, code->stacks->len + 1);
    for (StackId id = 0; id < code->stacks->len; id++) {
        const Stack *stack = code_stack(code, id);
        FunctionId routine = code_outermost_site(code, stack->frame)->function;
        is_in_region[id] = code_function(code, routine)->owner != NULL ||
                           (stack->parent != NO_ID && is_in_region[stack->parent]);
    }
    return is_in_region;
}

/* Returns the size of the largest team. */
static guint find_starters(const Query *query, IdMap *starters)
{
    guint threads = 0;
    for (guint i = 0; i < query_regions(query)->len; i++) {
        const Region *region = query_region(query, i);
        for (guint j = 0; j < region->members->len && region->outermost_seconds > 0; j++) {
            const RegionMember *member = &g_array_index(region->members, RegionMember, j);
            if (member->number == 0)
                id_map_set(starters, id_pair(member->process, member->tid), 0);
        }
        threads = MAX(threads, region->threads->len);
    }
    return threads;
}

/* More threads would not shorten a sleep, a read or a call of MPI. */
static void add_use(const TimeUse *use, gpointer data)
{
    SerialPart *part = data;
    const Query *query = part->query;
    guint process = query_process_index(query, use->position);
    if (use->thread == NULL || use->is_idle || time_use_lacks_cpu(use) ||
        id_map_get(part->starters, id_pair(process, use->thread->tid)) == NO_ID)
        return;

    part->all += use->seconds;
    if (use->reason != NOT_A_WAIT || use->kind == BUDGET_UNKNOWN || part->is_in_region[use->stack])
        return;

    StackId shown = query->shown_stacks[use->stack];
    const Site *own = own_code_innermost_site(query->code, shown);
    part->serial += use->seconds;
    part->serial_by_function[(own != NULL ? own : code_stack_site(query->code, shown))->function] +=
        use->seconds;
}

/* The mean over the processes that have regions. A stack that is cut short can lack its region, so
 * the regions' own clocks set a limit. */
static double limit_by_regions(const Query *query, double serial)
{
    double outside = 0;
    guint count = 0;
    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        if (process->regions->len == 0)
            continue;
        outside += fmin(process_end(process), query->to) - fmax(process->start, query->from);
        count++;
    }
    for (guint i = 0; i < query_regions(query)->len; i++) {
        const Region *region = query_region(query, i);
        outside -= region->outermost_seconds * region->process_count;
    }
    return fmin(serial, outside) / MAX(count, 1);
}

static FunctionId find_largest_function(const SerialPart *part)
{
    FunctionId largest = 0;
    for (FunctionId id = 1; id < part->query->code->functions->len; id++) {
        if (part->serial_by_function[id] > part->serial_by_function[largest])
            largest = id;
    }
    return largest;
}

static char *describe(const Query *query, double seconds, double gain, FunctionId function)
{
    g_autofree char *amount = unit_format(UNIT_SECONDS, seconds);
    g_autofree char *share = unit_format(UNIT_SHARE, seconds / (query->to - query->from));
    g_autofree char *saving = unit_format(UNIT_SECONDS, gain);
    g_autofree char *name = finding_short_name(query, function);
    return g_strdup_printf(
        _("One thread works for %s (%s of the run) outside every parallel region, the largest part "
          "of it in %s. Sharing that among the threads would save up to %s."),
        amount, share, name, saving);
}

/* Then nobody knows what the rest of the run was. */
static gboolean is_partly_measured(const Query *query)
{
    for (guint i = 0; i < query->processes->len; i++) {
        if (query_process(query, i)->is_partly_measured)
            return TRUE;
    }
    return FALSE;
}

void serial_part_add_finding(const Query *query, GArray *findings)
{
    g_autoptr(IdMap) starters = id_map_new();
    guint threads = find_starters(query, starters);
    if (threads < 2 || is_partly_measured(query))
        return;

    g_autofree gboolean *is_in_region = find_stacks_in_regions(query->profile->code);
    g_autofree double *by_function = g_new0(double, query->code->functions->len);
    SerialPart part = {query, is_in_region, starters, .serial_by_function = by_function};
    budget_visit(query, add_use, &part);

    double seconds = limit_by_regions(query, part.serial);
    if (seconds < SMALLEST_SECONDS || part.serial < LARGE_SHARE * part.all)
        return;

    double gain = seconds - seconds / threads;
    FunctionId function = find_largest_function(&part);
    Finding finding = {
        .kind = "serial",
        .title = _("Serial part"),
        .view = "regions",
        .text = describe(query, seconds, gain, function),
        .function = function,
        .process = NO_ID,
        .seconds = gain,
        .line = {NO_ID},
        .advice = g_strdup(_("More threads will gain little until this part is parallel. Begin "
                             "with the hottest loop that is outside the regions.")),
    };
    g_array_append_val(findings, finding);
}
