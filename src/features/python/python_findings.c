#include "features/python/python_findings.h"

#include "features/budget/budget.h"
#include "features/python/numpy_calls.h"
#include "features/python/python_stacks.h"
#include "query/line_profile.h"

#include <glib/gi18n.h>

enum {
    FEWEST_HITS = 20,
};

#define SMALLEST_IMPORT_SHARE 0.2
#define SMALLEST_INTERPRETED_SHARE 0.3

static gboolean is_large(const Query *query, Cost cost, double smallest_share)
{
    return cost.hits >= FEWEST_HITS && query_share(query, cost) >= smallest_share;
}

static FunctionId find_import_routine(const Code *code)
{
    for (FunctionId id = 0; id < code->functions->len; id++) {
        if (code_is_marker(code, id) &&
            strcmp(code_function(code, id)->name, PYTHON_IMPORT_ROUTINE) == 0)
            return id;
    }
    return NO_ID;
}

static gboolean is_users_script(const Code *code, FunctionId function)
{
    return python_is_users_script(code_module(code, code_function(code, function)->module));
}

/* A module of the user's may do the whole work while it is imported. That is no cost of importing,
 * so what counts is an import that no code of the user's follows. */
static Cost sum_imports(const Query *query, FunctionId import)
{
    const Code *code = query->code;
    g_autofree gboolean *is_importing = g_new0(gboolean, code->stacks->len);
    Cost sum = {0};

    for (StackId id = 0; id < code->stacks->len; id++) {
        FunctionId function = code_stack_site(code, id)->function;
        StackId parent = code_stack(code, id)->parent;
        is_importing[id] = function == import || (parent != NO_ID && is_importing[parent] &&
                                                  !is_users_script(code, function));
        if (is_importing[id])
            cost_add(&sum, query_costs(query)->by_stack[id]);
    }
    return sum;
}

static void add_imports(const Query *query, FunctionId import, GArray *findings)
{
    Cost cost = sum_imports(query, import);
    if (!is_large(query, cost, SMALLEST_IMPORT_SHARE))
        return;

    g_autofree char *share = unit_format(UNIT_SHARE, query_share(query, cost));
    g_autofree char *amount = unit_format(query_unit(query), query_amount(query, cost));
    Finding finding = {
        .kind = "imports",
        .title = _("Imports"),
        .view = "tree",
        .text = g_strdup_printf(_("Importing Python modules takes %s of the CPU time (%s)."), share,
                                amount),
        .advice = g_strdup(_("Import a large package inside the function that needs it, or give "
                             "each process more work.")),
        .function = import,
        .process = NO_ID,
        .line = {NO_ID},
    };
    budget_charge_finding(query, query_share(query, cost), &finding);
    g_array_append_val(findings, finding);
}

/* FALSE if there is too little of it. */
static gboolean add_interpreted(const Query *query, GArray *findings)
{
    const Flat *flat = query_flat(query);
    FunctionId hottest = NO_ID;
    Cost cost = {0};

    for (guint i = 0; i < flat->functions->len; i++) {
        FunctionId function = flat_function(flat, i);
        if (!is_users_script(query->code, function))
            continue;
        cost_add(&cost, flat->by_function[function].self);
        hottest = hottest != NO_ID ? hottest : function;
    }
    if (!is_large(query, cost, SMALLEST_INTERPRETED_SHARE))
        return FALSE;

    g_autofree char *share = unit_format(UNIT_SHARE, query_share(query, cost));
    g_autofree char *amount = unit_format(query_unit(query), query_amount(query, cost));
    g_autofree char *name = finding_short_name(query, hottest);
    Finding finding = {
        .kind = "interpreted",
        .title = _("Interpreted code"),
        .view = "source",
        .text = g_strdup_printf(_("Your own Python code and its built-in calls take %s of the CPU "
                                  "time (%s). The largest part is in %s."),
                                share, amount, name),
        .advice = g_strdup(_("Where it loops over numbers, work on whole numpy arrays instead, or "
                             "compile the function with numba or Cython.")),
        .function = hottest,
        .process = NO_ID,
        .line = line_profile_hottest(query, hottest),
    };
    budget_charge_finding(query, query_share(query, cost), &finding);
    g_array_append_val(findings, finding);
    return TRUE;
}

void python_find(const Query *query, GArray *findings)
{
    FunctionId import = find_import_routine(query->code);
    if (import == NO_ID || !metric_means(query->metric, MEANING_CPU))
        return;

    /* Charged to its caller, numpy would seem to be interpreted. */
    g_autoptr(Query) unhidden =
        filter_hides_routines(query->filter) ? query_new_without_patterns(query) : NULL;
    const Query *whole = unhidden != NULL ? unhidden : query;
    add_imports(whole, import, findings);

    /* Both would give the same advice. */
    if (!add_interpreted(whole, findings))
        numpy_calls_add_finding(whole, findings);
}
