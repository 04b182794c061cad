/* numpy is usually stripped, so its inner loops cannot be told from the rest by name. Two other
 * signs are required together. It reads the floating-point flags once for each operation, which
 * takes nanoseconds, and so gets samples only if operations are very many. And work on large arrays
 * gathers in a few routines, while setting up a call is spread over hundreds. */

#include "features/python/numpy_calls.h"

#include "features/budget/budget.h"
#include "features/python/python_stacks.h"
#include "query/costs.h"

#include <glib/gi18n.h>

enum {
    FEWEST_HITS = 50,
    FEWEST_HITS_ON_FLAGS = 3,
};

#define SMALLEST_SHARE 0.3
#define SMALLEST_SHARE_ON_FLAGS 0.005

/* Arrays of up to 300 numbers give 0.01 to 0.05, and those of 100,000 give 0.14 to 0.4. */
#define LARGEST_CONCENTRATION 0.06

typedef struct {
    const Site *caller; /* The innermost line of the user's scripts, or NULL. */
    gboolean is_in_numpy;
    gboolean is_importing;
} Context;

/* The samples in one function's calls to numpy. */
typedef struct {
    Cost cost;
    guint64 hits_on_flags;
    double concentration; /* The chance that two of them are in the same routine. */
    Site hottest_line;
} Evidence;

static gboolean is_of_numpy(const Module *module)
{
    return module->category == CATEGORY_PACKAGE &&
           (strstr(module->path, "/numpy/") != NULL ||
            g_str_has_prefix(module->path, "<__array_function__"));
}

static gboolean has_numpy(const Code *code)
{
    for (ModuleId id = 0; id < code->modules->len; id++) {
        if (is_of_numpy(code_module(code, id)))
            return TRUE;
    }
    return FALSE;
}

/* By stack. */
static Context *find_contexts(const Code *code)
{
    Context *contexts = g_new0(Context, code->stacks->len + 1);

    for (StackId id = 0; id < code->stacks->len; id++) {
        const Stack *stack = code_stack(code, id);
        const Module *module = code_module(code, code_frame(code, stack->frame)->module);
        Context context = stack->parent != NO_ID ? contexts[stack->parent] : (Context){0};

        if (python_is_users_script(module))
            context = (Context){code_stack_site(code, id)};
        else if (python_is_import_machinery(module->path))
            context.is_importing = TRUE;
        else if (context.caller != NULL && !context.is_importing && !context.is_in_numpy)
            context.is_in_numpy = is_of_numpy(module);
        contexts[id] = context;
    }
    return contexts;
}

/* NO_ID if none calls numpy. */
static FunctionId find_main_caller(const Query *query, const Context *contexts)
{
    g_autofree guint64 *hits = g_new0(guint64, query->code->functions->len);
    FunctionId most = NO_ID;

    for (StackId id = 0; id < query->code->stacks->len; id++) {
        if (!contexts[id].is_in_numpy)
            continue;

        FunctionId function = contexts[id].caller->function;
        hits[function] += query_costs(query)->by_stack[id].hits;
        if (most == NO_ID || hits[function] > hits[most])
            most = function;
    }
    return most;
}

static gboolean reads_flags(const Function *function)
{
    return strstr(function->name, "fetestexcept") != NULL ||
           strstr(function->name, "feclearexcept") != NULL;
}

static double concentration_of(const guint64 *hits, guint count, guint64 total)
{
    double pairs = 0;
    for (guint i = 0; i < count; i++)
        pairs += (double)hits[i] * ((double)hits[i] - 1);
    return total > 1 ? pairs / ((double)total * ((double)total - 1)) : 1;
}

static Evidence gather(const Query *query, const Context *contexts, FunctionId caller)
{
    const Code *code = query->code;
    g_autofree guint64 *by_routine = g_new0(guint64, code->functions->len);
    g_autoptr(GHashTable) by_line = g_hash_table_new(site_hash, site_equal_keys);
    Evidence evidence = {.hottest_line = {caller}};
    gsize most = 0;

    for (StackId id = 0; id < code->stacks->len; id++) {
        if (!contexts[id].is_in_numpy || contexts[id].caller->function != caller)
            continue;

        Cost cost = query_costs(query)->by_stack[id];
        FunctionId routine = code_outermost_site(code, code_stack(code, id)->frame)->function;
        cost_add(&evidence.cost, cost);
        by_routine[routine] += cost.hits;
        if (reads_flags(code_function(code, routine)))
            evidence.hits_on_flags += cost.hits;

        gsize on_line =
            GPOINTER_TO_SIZE(g_hash_table_lookup(by_line, contexts[id].caller)) + cost.hits;
        g_hash_table_insert(by_line, (gpointer)contexts[id].caller, GSIZE_TO_POINTER(on_line));
        if (on_line > most) {
            most = on_line;
            evidence.hottest_line = *contexts[id].caller;
        }
    }
    evidence.concentration = concentration_of(by_routine, code->functions->len, evidence.cost.hits);
    return evidence;
}

static gboolean shows_tiny_calls(const Evidence *evidence)
{
    return evidence->cost.hits >= FEWEST_HITS && evidence->hits_on_flags >= FEWEST_HITS_ON_FLAGS &&
           (double)evidence->hits_on_flags >=
               SMALLEST_SHARE_ON_FLAGS * (double)evidence->cost.hits &&
           evidence->concentration <= LARGEST_CONCENTRATION;
}

static void add_finding(const Query *query, const Evidence *evidence, GArray *findings)
{
    const Site *line = &evidence->hottest_line;
    g_autofree char *name = finding_short_name(query, line->function);
    g_autofree char *share = unit_format(UNIT_SHARE, query_share(query, evidence->cost));
    g_autofree char *amount = unit_format(query_unit(query), query_amount(query, evidence->cost));
    g_autofree char *place = site_format(line);

    Finding finding = {
        .kind = "interpreted",
        .title = _("Tiny numpy calls"),
        .view = "source",
        .text = g_strdup_printf(_("Calls to numpy from %s take %s of the CPU time (%s), above all "
                                  "at %s. They are very many and very short, so much of that time "
                                  "goes to setting them up."),
                                name, share, amount, place),
        .advice = g_strdup(_("Call numpy once on whole arrays, and not on a few numbers at a time "
                             "in a loop. Or compile the loop with numba or Cython.")),
        .function = line->function,
        .process = NO_ID,
        .line = *line,
    };
    budget_charge_finding(query, query_share(query, evidence->cost), &finding);
    g_array_append_val(findings, finding);
}

void numpy_calls_add_finding(const Query *query, GArray *findings)
{
    if (!has_numpy(query->code))
        return;

    /* The usual stacks show all of numpy's stripped routines as one. */
    g_autoptr(Filter) filter = filter_copy(query->filter);
    filter->shows_runtime = TRUE;
    g_autoptr(Query) recorded = query_new_like(query, query->metric, filter);

    g_autofree Context *contexts = find_contexts(recorded->code);
    FunctionId caller = find_main_caller(recorded, contexts);
    if (caller == NO_ID)
        return;

    Evidence evidence = gather(recorded, contexts, caller);
    if (shows_tiny_calls(&evidence) && query_share(query, evidence.cost) >= SMALLEST_SHARE)
        add_finding(query, &evidence, findings);
}
