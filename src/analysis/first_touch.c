#include "analysis/first_touch.h"

enum {
    FEWEST_TELLING_HITS = 2,
};

static gboolean is_system_module(const Module *module)
{
    static const char *const libraries[] = {"libc.so", "libc-",       "libm.so", "libstdc++",
                                            "libc++",  "libgfortran", "ld-linux"};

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

static const Site *innermost_own_site(const Code *code, StackId stack)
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

typedef struct {
    IdMap *hits; /* By function and line. */
    const Site *leader;
    guint leader_hits;
} Tally;

static void count_series(Tally *tally, const Code *code, const SampleSeries *series,
                         const Growth *growth)
{
    for (guint i = 0; i < series->samples->len; i++) {
        const Sample *sample = &g_array_index(series->samples, Sample, i);
        if (sample->mode != SAMPLE_IN_PAGE_FAULT || sample->time < growth->from ||
            sample->time > growth->to)
            continue;

        const Site *site = innermost_own_site(code, sample->stack);
        if (site == NULL)
            continue;

        guint64 key = id_pair(site->function, site->line);
        guint32 before = id_map_get(tally->hits, key);
        guint32 hits = (before != NO_ID ? before : 0) + 1;
        id_map_set(tally->hits, key, hits);
        if (hits > tally->leader_hits) {
            tally->leader = site;
            tally->leader_hits = hits;
        }
    }
}

const Site *first_touch_find(const Profile *profile, const Process *process, const Growth *growth)
{
    g_autoptr(IdMap) hits = id_map_new();
    Tally tally = {.hits = hits};

    for (guint i = 0; i < process->threads->len; i++) {
        const Thread *thread = g_ptr_array_index(process->threads, i);
        for (guint j = 0; j < thread->series->len; j++)
            count_series(&tally, profile->code, g_ptr_array_index(thread->series, j), growth);
    }
    return tally.leader_hits >= FEWEST_TELLING_HITS ? tally.leader : NULL;
}
