/* Code that a just-in-time compiler has made: its names, and how to get those that are missing. */

#include "features/feature.h"
#include "features/generated/source_names.h"
#include "query/costs.h"

#include <glib/gi18n.h>

enum {
    FEWEST_UNNAMED_HITS = 10,
};

#define TOLERATED_UNNAMED_SHARE 0.1

static gboolean is_generated(const Code *code, FrameId frame)
{
    return code_module(code, code_frame(code, frame)->module)->kind == MODULE_ANONYMOUS;
}

static FunctionId rename_function(Code *code, FunctionId id)
{
    Function function = *code_function(code, id);
    g_autofree char *name = generated_source_name(function.name);
    function.name = name;
    return code_add_function(code, &function);
}

static void prepare(Profile *profile)
{
    Code *code = profile->code;
    g_autoptr(IdMap) renamed = id_map_new();

    for (FrameId id = 0; id < code->frames->len; id++) {
        if (!is_generated(code, id))
            continue;

        Site site = *code_site(code, id, 0);
        if (id_map_get(renamed, site.function) == NO_ID)
            id_map_set(renamed, site.function, rename_function(code, site.function));
        site.function = id_map_get(renamed, site.function);
        code_name_frame(code, id, &site, 1);
    }
}

static void check(Profile *profile, const Query *whole)
{
    const Code *code = whole->code;
    Cost unnamed = {0};

    for (FrameId id = 0; id < code->frames->len; id++) {
        if (is_generated(code, id) &&
            code_function(code, code_site(code, id, 0)->function)->is_nameless)
            cost_add(&unnamed, query_costs(whole)->by_frame[id]);
    }
    if (unnamed.hits < FEWEST_UNNAMED_HITS || query_share(whole, unnamed) < TOLERATED_UNNAMED_SHARE)
        return;

    g_autofree char *share = unit_format(UNIT_SHARE, query_share(whole, unnamed));
    profile_warn(profile, "unnamed-generated-code",
                 _("%s of the samples are in generated code that has no name. Have its compiler "
                   "write a perf map or a jitdump file: give node --perf-basic-prof, or java "
                   "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit "
                   "-XX:+PreserveFramePointer; for Julia, set ENABLE_GDBLISTENER=1"),
                 share);
}

const Feature generated_feature = {.prepare = prepare, .check = check};
