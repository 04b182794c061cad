#include "query/own_code.h"

static gboolean is_system_site(const Code *code, const Site *site)
{
    Category module = code_module(code, code_function(code, site->function)->module)->category;
    return module == CATEGORY_SYSTEM || module == CATEGORY_GENERATED ||
           module == CATEGORY_INTERPRETER || module == CATEGORY_PACKAGE ||
           code_site_category(code, site) == CATEGORY_LANGUAGE;
}

const Site *own_code_innermost_site(const Code *code, StackId stack)
{
    for (; stack != NO_ID; stack = code_stack(code, stack)->parent) {
        FrameId frame = code_stack(code, stack)->frame;
        for (guint depth = 0; depth < code_site_count(code, frame); depth++) {
            if (!is_system_site(code, code_site(code, frame, depth)))
                return code_site(code, frame, depth);
        }
    }
    return NULL;
}

void site_tally_add(SiteTally *tally, const Site *site, guint64 votes)
{
    if (site == NULL)
        return;
    if (tally->votes == NULL)
        tally->votes = id_map_new();

    guint64 key = id_pair(site->function, site->line);
    guint32 before = id_map_get(tally->votes, key);
    guint32 sum = MIN((before != NO_ID ? before : 0) + votes, NO_ID - 1);
    id_map_set(tally->votes, key, sum);
    if (sum > tally->leader_votes) {
        tally->leader = site;
        tally->leader_votes = sum;
    }
}

void site_tally_clear(SiteTally *tally)
{
    g_clear_pointer(&tally->votes, id_map_free);
}

const Site *own_code_main_caller(const Query *query, FunctionId function)
{
    const Code *code = query->code;
    const Costs *costs = query_costs(query);
    g_auto(SiteTally) tally = {0};
    guint64 hits = 0;

    for (StackId id = 0; id < code->stacks->len; id++) {
        const Site *innermost = code_stack_site(code, id);
        if (innermost->function != function || !is_system_site(code, innermost))
            continue;
        site_tally_add(&tally, own_code_innermost_site(code, id), costs->by_stack[id].hits);
        hits += costs->by_stack[id].hits;
    }
    return 2 * tally.leader_votes > hits ? tally.leader : NULL;
}
