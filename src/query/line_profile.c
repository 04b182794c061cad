#include "query/line_profile.h"

#include "model/abbreviation.h"
#include "model/order.h"

#include <glib/gi18n.h>

enum {
    LONGEST_CALLEE_NAME = 40,
};

/* A routine with less self time than this share of its total does little itself. */
#define SMALLEST_OWN_SHARE 0.1

/* A wanted line on a stack. They are chained outwards, so that recursion can be seen. */
typedef struct {
    guint32 line; /* Its index among the lines. */
    guint32 outer;
    gboolean is_repeat;
} Visit;

typedef struct {
    const Query *query;
    const char *file;    /* What is wanted: either this is NULL... */
    FunctionId function; /* ...or this is NO_ID. */

    GArray *lines;
    IdMap *line_ids;
    GArray *visits;
    GArray *call_costs;
    IdMap *call_ids;         /* By line and callee. */
    const Cost *interpreted; /* By stack, with the stacks that go on from it. */
} Tally;

static gboolean is_wanted(const Tally *tally, const Site *site)
{
    return site->file != NULL && (site->file == tally->file || site->function == tally->function);
}

static ProfiledLine *line_at(const Tally *tally, guint32 index)
{
    return &g_array_index(tally->lines, ProfiledLine, index);
}

static const Visit *visit_at(const Tally *tally, guint32 index)
{
    return &g_array_index(tally->visits, Visit, index);
}

/* Paths are interned, so the low bits of the pointer tell them apart. */
static guint32 find_or_add_line(Tally *tally, const Site *site)
{
    guint64 key = id_pair(GPOINTER_TO_UINT(site->file), site->line);
    if (id_map_get(tally->line_ids, key) == NO_ID) {
        id_map_set(tally->line_ids, key, tally->lines->len);
        g_array_append_vals(tally->lines, &(ProfiledLine){*site, .callee = NO_ID}, 1);
    }
    return id_map_get(tally->line_ids, key);
}

static guint32 visit_line(Tally *tally, const Site *site, guint32 outer, StackId stack, Cost cost)
{
    Visit visit = {find_or_add_line(tally, site), outer};
    for (guint32 i = outer; i != NO_ID && !visit.is_repeat; i = visit_at(tally, i)->outer)
        visit.is_repeat = visit_at(tally, i)->line == visit.line;

    if (!visit.is_repeat) {
        cost_add(&line_at(tally, visit.line)->total, cost);
        cost_add(&line_at(tally, visit.line)->interpreted, tally->interpreted[stack]);
    }
    g_array_append_val(tally->visits, visit);
    return tally->visits->len - 1;
}

static void add_call(Tally *tally, const Visit *from, FunctionId callee, gboolean is_inlined,
                     Cost cost)
{
    ProfiledLine *line = line_at(tally, from->line);
    guint64 key = id_pair(from->line, callee);
    if (from->is_repeat)
        return;

    if (id_map_get(tally->call_ids, key) == NO_ID) {
        id_map_set(tally->call_ids, key, tally->call_costs->len);
        g_array_append_vals(tally->call_costs, &(Cost){0}, 1);
        line->callee_count++;
    }

    Cost *sum = &g_array_index(tally->call_costs, Cost, id_map_get(tally->call_ids, key));
    cost_add(sum, cost);
    if (sum->weight > line->callee_cost.weight) {
        line->callee = callee;
        line->callee_cost = *sum;
        line->is_callee_inlined = is_inlined;
    }
}

/* Goes through a frame's sites from the outside in. Returns the innermost visit on its stack. */
static guint32 add_frame(Tally *tally, StackId id, guint32 visit, Cost total)
{
    const Code *code = tally->query->code;
    const Stack *stack = code_stack(code, id);
    guint count = code_site_count(code, stack->frame);
    gboolean is_in_wanted_line =
        stack->parent != NO_ID && is_wanted(tally, code_stack_site(code, stack->parent));

    for (guint depth = count; depth-- > 0;) {
        const Site *site = code_site(code, stack->frame, depth);
        if (is_in_wanted_line)
            add_call(tally, visit_at(tally, visit), site->function, depth + 1 < count, total);
        is_in_wanted_line = is_wanted(tally, site);
        if (is_in_wanted_line)
            visit = visit_line(tally, site, visit, id, total);
    }

    if (is_in_wanted_line)
        cost_add(&line_at(tally, visit_at(tally, visit)->line)->self,
                 query_costs(tally->query)->by_stack[id]);
    return visit;
}

static int compare_lines(gconstpointer first, gconstpointer second)
{
    const Site *a = &((const ProfiledLine *)first)->site;
    const Site *b = &((const ProfiledLine *)second)->site;
    return a->file != b->file ? strcmp(a->file, b->file) : ORDER_ASCENDING(a->line, b->line);
}

static Cost *sum_interpreted(const Query *query)
{
    const Code *code = query->code;
    Cost *sums = g_new0(Cost, code->stacks->len);

    for (StackId id = code->stacks->len; id-- > 0;) {
        const Stack *stack = code_stack(code, id);
        const Module *module = code_module(code, code_frame(code, stack->frame)->module);
        if (module->kind == MODULE_SCRIPT || module->category == CATEGORY_INTERPRETER)
            cost_add(&sums[id], query_costs(query)->by_stack[id]);
        if (stack->parent != NO_ID)
            cost_add(&sums[stack->parent], sums[id]);
    }
    return sums;
}

static GArray *tally_lines(const Query *query, const char *file, FunctionId function)
{
    const Code *code = query->code;
    g_autoptr(IdMap) line_ids = id_map_new();
    g_autoptr(IdMap) call_ids = id_map_new();
    g_autoptr(GArray) visits = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_autoptr(GArray) call_costs = g_array_new(FALSE, FALSE, sizeof(Cost));
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(ProfiledLine));
    g_autofree Cost *interpreted = sum_interpreted(query);
    Tally tally = {query,  file,       function, lines,      line_ids,
                   visits, call_costs, call_ids, interpreted};

    g_autofree Cost *totals = query_sum_inclusive(query);
    g_autofree guint32 *innermost_visits = g_new0(guint32, code->stacks->len);
    for (StackId id = 0; id < code->stacks->len; id++) {
        StackId parent = code_stack(code, id)->parent;
        if (totals[id].weight > 0)
            innermost_visits[id] = add_frame(
                &tally, id, parent != NO_ID ? innermost_visits[parent] : NO_ID, totals[id]);
    }

    g_array_sort(lines, compare_lines);
    return lines;
}

static gboolean is_split(const Query *query, const Site *site)
{
    ModuleId module = code_function(query->code, site->function)->module;
    return code_module(query->code, module)->kind == MODULE_SCRIPT &&
           metric_is_of_processor(query->metric);
}

/* Native code that a filter has charged to a Python line is still native. */
static GArray *tally_lines_with_all_routines(const Query *query, const char *file,
                                             FunctionId function)
{
    g_autoptr(Query) unhidden = query_new_without_patterns(query);
    return tally_lines(unhidden, file, function);
}

static GArray *profile_lines(const Query *query, const char *file, FunctionId function)
{
    GArray *lines = tally_lines(query, file, function);
    g_autoptr(GArray) unhidden = NULL;

    for (guint i = 0; i < lines->len; i++) {
        ProfiledLine *line = &g_array_index(lines, ProfiledLine, i);
        if (!is_split(query, &line->site)) {
            line->interpreted = (Cost){0};
            continue;
        }

        if (filter_hides_routines(query->filter)) {
            if (unhidden == NULL)
                unhidden = tally_lines_with_all_routines(query, file, function);
            const ProfiledLine *same = line_profile_find(unhidden, line->site.line);
            line->interpreted = same != NULL ? same->interpreted : (Cost){0};
        }
        line->native = cost_not_negative((Cost){line->total.weight - line->interpreted.weight,
                                                line->total.hits - line->interpreted.hits});
    }
    return lines;
}

GArray *line_profile_of_file(const Query *query, const char *file)
{
    return profile_lines(query, file, NO_ID);
}

GArray *line_profile_of_function(const Query *query, FunctionId function)
{
    return profile_lines(query, NULL, function);
}

const ProfiledLine *line_profile_find(const GArray *lines, guint line)
{
    if (lines->len == 0)
        return NULL;

    ProfiledLine wanted = {.site = {.file = line_profile_at(lines, 0)->site.file, .line = line}};
    return bsearch(&wanted, lines->data, lines->len, sizeof wanted, compare_lines);
}

Site line_profile_hottest(const Query *query, FunctionId function)
{
    const FunctionCost *cost = &query_flat(query)->by_function[function];
    const LineCost *own = flat_hottest_line(query_flat(query), function);
    if (own != NULL && (double)cost->self.weight >= SMALLEST_OWN_SHARE * (double)cost->total.weight)
        return own->site;

    const Function *definition = code_function(query->code, function);
    g_autoptr(GArray) lines = line_profile_of_function(query, function);
    ProfiledLine hottest = {.site = {function, definition->file, definition->line}};
    for (guint i = 0; i < lines->len; i++) {
        if (line_profile_at(lines, i)->total.weight > hottest.total.weight)
            hottest = *line_profile_at(lines, i);
    }
    return hottest.site;
}

const char *line_profile_caveat(const Query *query, const Site *site)
{
    if (code_is_marker(query->code, site->function))
        return _("This is not a routine, and has no source. Try its callers, if it has any.");
    if (site->file == NULL &&
        *code_module(query->code, code_function(query->code, site->function)->module)->name == '\0')
        return _("The profile names this routine, and says nothing of its source.");
    if (site->file == NULL)
        return _(
            "This routine has no line numbers: compile it with -g, or install its debug package.");
    if (!metric_has_lines(query->metric))
        return _("Traced calls have no line numbers, so a routine's whole cost is shown on its "
                 "first line.");
    return NULL;
}

char *line_profile_describe_callees(const Query *query, const ProfiledLine *line)
{
    if (line->callee == NO_ID)
        return NULL;

    g_autofree char *name =
        abbreviate_to(code_function(query->code, line->callee)->name, LONGEST_CALLEE_NAME);
    g_autofree char *share = unit_format(UNIT_SHARE, query_share(query, line->callee_cost));
    GString *text = g_string_new(NULL);
    g_string_printf(text, line->is_callee_inlined ? _("%s (inlined) %s") : "%s %s", name, share);

    guint others = line->callee_count - 1;
    if (others > 0)
        g_string_append_printf(text, ngettext(", and %u more", ", and %u more", others), others);
    return g_string_free(text, FALSE);
}
