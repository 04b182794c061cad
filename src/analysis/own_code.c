#include "analysis/own_code.h"

static gboolean is_system_module(const Module *module)
{
    /* Before glibc 2.34 its files are named as libm-2.28.so, and libpthread holds read and write.
     */
    static const char *const libraries[] = {
        "libc.so", "libc-",    "libm.so", "libm-2",    "libpthread", "librt-2",
        "libdl-2", "ld-linux", "ld-2",    "libstdc++", "libc++",     "libgfortran",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(libraries); i++) {
        if (g_str_has_prefix(module->name, libraries[i]))
            return TRUE;
    }
    return module->kind != MODULE_PROGRAM && module->kind != MODULE_LIBRARY;
}

static gboolean is_system_site(const Code *code, const Site *site)
{
    const Function *function = code_function(code, site->function);
    return is_system_module(code_module(code, function->module)) ||
           (site->file != NULL && g_str_has_prefix(site->file, "/usr/include/")) ||
           g_str_has_prefix(function->name, "std::");
}

const Site *own_code_innermost_site(const Code *code, StackId stack)
{
    for (; stack != NO_ID; stack = code_stack(code, stack)->parent) {
        LocationId location = code_stack(code, stack)->location;
        for (guint depth = 0; depth < code_location(code, location)->site_count; depth++) {
            if (!is_system_site(code, code_site(code, location, depth)))
                return code_site(code, location, depth);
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

const Site *own_code_main_caller(const Code *code, const Costs *costs, FunctionId function)
{
    g_auto(SiteTally) tally = {0};
    guint64 hits = 0;

    for (StackId id = 0; id < code->stacks->len; id++) {
        const Site *innermost = code_site(code, code_stack(code, id)->location, 0);
        if (innermost->function != function || !is_system_site(code, innermost))
            continue;
        site_tally_add(&tally, own_code_innermost_site(code, id), costs->by_stack[id].hits);
        hits += costs->by_stack[id].hits;
    }
    return 2 * tally.leader_votes > hits ? tally.leader : NULL;
}
