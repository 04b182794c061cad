#include "features/compare/totals.h"

#include "features/compare/compare.h"
#include "features/compare/comparison.h"
#include "present/facts.h"
#include "present/tables/cells.h"
#include "query/job_account.h"

#include <glib/gi18n.h>

/* The kernel counts CPU time in hundredths of a second, for user and system time each. */
#define CPU_ERROR_SECONDS 0.02

/* Which pages of its libraries a process happens to map. */
#define MEMORY_ERROR_BYTES (2.0 * 1024 * 1024)

#define SMALLEST_BUDGET_SHARE 0.01
#define BUDGET_ERROR_SHARE 0.03

static const Change unrecorded = {NAN, NAN, NAN, NAN};

static Change smallest_change(const Elapsed *before, const Elapsed *after, double error)
{
    double from =
        CLAMP(after->with_free_cpus, before->with_free_cpus, before->with_free_cpus_at_most);
    double to = CLAMP(from, after->with_free_cpus, after->with_free_cpus_at_most);
    return change_new(from, to, error);
}

static void compare_times(Totals *totals, const Query *query)
{
    const Elapsed *before = query_elapsed(totals->baseline);
    const Elapsed *after = query_elapsed(query);
    double error = fmax(before->uncertainty, after->uncertainty);

    totals->elapsed = change_new(before->seconds, after->seconds, error);
    totals->with_free_cpus = smallest_change(before, after, error);
    totals->spinning = change_new(before->spin_seconds, after->spin_seconds, 0);
    totals->was_busy = elapsed_was_busy(before) || elapsed_was_busy(after);
    totals->has_range = elapsed_is_range(before) || elapsed_is_range(after);
}

static void compare_budgets(Totals *totals, const Query *query)
{
    const Budget *before = query_budget(totals->baseline);
    const Budget *after = query_budget(query);
    double error = CPU_ERROR_SECONDS + BUDGET_ERROR_SHARE * fmax(before->total, after->total);

    for (BudgetKind kind = 0; kind < BUDGET_KIND_COUNT; kind++)
        totals->budget[kind] = change_new(before->seconds[kind], after->seconds[kind], error);
}

static void compare_accounts(Totals *totals, const Query *query)
{
    const Job *before = query_job(totals->baseline);
    const Job *after = query_job(query);

    totals->cpu =
        change_new(job_program_seconds(before), job_program_seconds(after), CPU_ERROR_SECONDS);
    if (before->peak_bytes > 0 && after->peak_bytes > 0)
        totals->memory = change_new(before->peak_bytes, after->peak_bytes, MEMORY_ERROR_BYTES);
}

static Totals *totals_new(const Query *query)
{
    Totals *totals = g_new0(Totals, 1);
    totals->baseline = comparison_query_baseline(query, NULL, NULL);
    totals->elapsed = totals->with_free_cpus = totals->cpu = totals->memory = unrecorded;
    for (BudgetKind kind = 0; kind < BUDGET_KIND_COUNT; kind++)
        totals->budget[kind] = unrecorded;
    if (totals->baseline == NULL)
        return totals;

    if (query_has_budget(query) && query_has_budget(totals->baseline)) {
        compare_times(totals, query);

        /* Where only one run has its waits, the other's are unknown, and not 0. */
        if (query_has_waits(query) == query_has_waits(totals->baseline))
            compare_budgets(totals, query);
    }
    if (query_has_readings(query) && query_has_readings(totals->baseline))
        compare_accounts(totals, query);

    /* The samples follow every filter, which the kernel's account cannot. */
    if (metric_means(query->metric, MEANING_CPU) && query_comparison(query)->obstacle == NULL)
        totals->cpu = query_comparison(query)->whole;
    return totals;
}

static void totals_free(Totals *totals)
{
    g_clear_pointer(&totals->baseline, query_free);
    g_free(totals);
}

QUERY_DEFINE_CACHED(const Totals *, query_totals, totals_new, totals_free)

static char *format_free_cpus(const Query *query)
{
    const Elapsed *elapsed = query_elapsed(query);
    g_autofree char *least = unit_format(UNIT_SECONDS, elapsed->with_free_cpus);
    g_autofree char *most = unit_format(UNIT_SECONDS, elapsed->with_free_cpus_at_most);
    return elapsed_is_range(elapsed) ? g_strdup_printf(_("between %s and %s"), least, most)
                                     : g_steal_pointer(&least);
}

/* As "1.00 s before, and between 1.50 s and 2.00 s now: slower by at least 500 ms". */
static char *describe_ranges(const Query *query)
{
    const Totals *totals = query_totals(query);
    double difference = change_difference(&totals->with_free_cpus);
    g_autofree char *before = format_free_cpus(totals->baseline);
    g_autofree char *after = format_free_cpus(query);
    g_autofree char *size = unit_format(UNIT_SECONDS, fabs(difference));

    if (!change_is_real(&totals->with_free_cpus))
        return g_strdup_printf(_("%s before, and %s now: no clear change"), before, after);
    return g_strdup_printf(difference > 0 ? _("%s before, and %s now: slower by at least %s")
                                          : _("%s before, and %s now: faster by at least %s"),
                           before, after, size);
}

char *totals_tell_free_cpus(const Query *query)
{
    const Totals *totals = query_totals(query);
    if (!totals->has_range)
        return change_tell(&totals->with_free_cpus, _("elapsed time with free CPUs"), UNIT_SECONDS);

    g_autofree char *ranges = describe_ranges(query);
    return g_strdup_printf(_("Since threads took turns, the elapsed time with free CPUs is known "
                             "only roughly. It was %s."),
                           ranges);
}

static void add_fact(GArray *facts, const char *label, const Change *change, Unit unit)
{
    if (!change_is_recorded(change))
        return;

    g_autofree char *before = unit_format(unit, change->before);
    g_autofree char *after = unit_format(unit, change->after);
    g_autofree char *difference = change_describe(change, unit);
    if (strcmp(before, after) == 0 && !change_is_real(change))
        facts_add(facts, label, g_strdup_printf(_("%s in both"), after));
    else
        /* Translators: "1.0 s to 1.5 s: +500 ms (+50.0%), slower" */
        facts_add(facts, label,
                  g_strdup_printf(_("%s to %s: %s, %s"), before, after, difference,
                                  _(change_verdict(change, unit))));
}

GArray *totals_list_facts(const Query *query)
{
    const Totals *totals = query_totals(query);
    GArray *facts = facts_new();

    add_fact(facts, _("Elapsed"), &totals->elapsed, UNIT_SECONDS);
    if (totals->has_range)
        facts_add(facts, _("With free CPUs"), describe_ranges(query));
    else if (totals->was_busy)
        add_fact(facts, _("With free CPUs"), &totals->with_free_cpus, UNIT_SECONDS);
    add_fact(facts, _("CPU time"), &totals->cpu, UNIT_SECONDS);
    add_fact(facts, _("Peak memory"), &totals->memory, UNIT_BYTES);
    return facts;
}

GArray *totals_list_budget_facts(const Query *query)
{
    const Totals *totals = query_totals(query);
    GArray *facts = facts_new();

    for (BudgetKind kind = 0; kind < BUDGET_KIND_COUNT; kind++) {
        const Change *change = &totals->budget[kind];
        if (change_is_recorded(change) &&
            fmax(budget_share(query_budget(totals->baseline), kind),
                 budget_share(query_budget(query), kind)) >= SMALLEST_BUDGET_SHARE)
            add_fact(facts, budget_kind_title(kind), change, UNIT_SECONDS);
    }
    return facts;
}

typedef struct {
    const char *name;
    Change change;
    Unit unit;
    gboolean is_range; /* Its figures are only bounds. */
} Row;

static const Row *row_of(const Table *table, ItemId item)
{
    return &g_array_index((const GArray *)table->source, Row, item);
}

static Cell name(const Table *table, ItemId item)
{
    return cell_text(row_of(table, item)->name);
}

static Cell before(const Table *table, ItemId item)
{
    const Row *row = row_of(table, item);
    return cell_number_if(!row->is_range, row->change.before);
}

static Cell after(const Table *table, ItemId item)
{
    const Row *row = row_of(table, item);
    return cell_number_if(!row->is_range, row->change.after);
}

static Cell noise(const Table *table, ItemId item)
{
    return cell_number(row_of(table, item)->change.noise);
}

static Cell verdict(const Table *table, ItemId item)
{
    const Row *row = row_of(table, item);
    gboolean is_known =
        row->is_range ? change_is_real(&row->change) : change_is_recorded(&row->change);
    return cell_text(is_known ? change_verdict(&row->change, row->unit) : NULL);
}

Table *total_changes_list_new(const Query *query)
{
    static const Column fields[] = {
        {"name", NULL, CELL_WORD, 0, name},       {"before", NULL, CELL_FACTOR, 0, before},
        {"after", NULL, CELL_FACTOR, 0, after},   {"noise", NULL, CELL_FACTOR, 0, noise},
        {"verdict", NULL, CELL_WORD, 0, verdict}, {0},
    };
    static const TableKind kind = {"total_changes", .fields = fields,
                                   .free_source = (GDestroyNotify)g_array_unref};
    if (query->profile->baseline == NULL)
        return NULL;

    const Totals *totals = query_totals(query);
    const Row first[] = {
        {"elapsed", totals->elapsed, UNIT_SECONDS},
        {"elapsed_with_free_cpus", totals->with_free_cpus, UNIT_SECONDS, totals->has_range},
        {"cpu", totals->cpu, UNIT_SECONDS},
        {"memory", totals->memory, UNIT_BYTES},
    };
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_array_append_vals(rows, first, G_N_ELEMENTS(first));
    for (BudgetKind part = 0; part < BUDGET_KIND_COUNT; part++)
        g_array_append_vals(rows,
                            &(Row){budget_kind_name(part), totals->budget[part], UNIT_SECONDS}, 1);
    return table_new(&kind, query, rows, table_items_up_to(rows->len));
}
