#include "features/loops/unoptimised.h"

#include "features/budget/budget.h"
#include "features/loops/diagnosis.h"

#include <glib/gi18n.h>

enum {
    FEWEST_HITS = 10,
};

#define SMALLEST_SHARE 0.1

static gboolean is_unoptimised(const Query *query, FrameId frame)
{
    const Loops *loops = query->profile->loops;
    guint32 position = loops_find_routine(loops, code_frame(query->code, frame));
    return position != NO_ID &&
           loops_routine(loops, position)->build.optimisation == OPTIMISATION_NONE &&
           routine_is_the_users(query->code, loops_routine(loops, position),
                                code_outermost_site(query->code, frame));
}

/* The innermost loop of the user's on the stack, if all from there inwards is unoptimised; else
 * NO_ID. Without inlining, much of a loop's time is in the small functions that it calls. */
static guint32 find_loop(const Query *query, StackId stack)
{
    const SourceLoops *loops = query_loops(query);

    for (; stack != NO_ID; stack = code_stack(query->code, stack)->parent) {
        FrameId frame = code_stack(query->code, stack)->frame;
        guint32 id = loops->of_frame[frame];
        if (!is_unoptimised(query, frame))
            return NO_ID;
        if (id != NO_ID && !source_loop_at(loops, id)->is_in_library_header)
            return id;
    }
    return NO_ID;
}

static char *describe(const Query *query, const SourceLoop *hottest, Cost cost)
{
    g_autofree char *share = unit_format(UNIT_SHARE, query_share(query, cost));
    g_autofree char *place = finding_describe_site(query, &hottest->site);
    const char *evidence = hottest->routine->build.flags & BUILD_HAS_OPTIONS
                               ? _("The compiler's recorded options show it.")
                               : _("Its code keeps every variable in memory.");

    return g_strdup_printf(
        _("%s of the CPU time is in code that was compiled without optimisation, "
          "most of all in the loop in %s. %s"),
        share, place, evidence);
}

void unoptimised_add_finding(const Query *query, GArray *findings)
{
    const SourceLoops *loops = query_loops(query);
    const Cost *by_stack = query_costs(query)->by_stack;
    g_autofree guint64 *by_loop = g_new0(guint64, loops->all->len);
    guint32 hottest = NO_ID;
    Cost cost = {0};

    for (StackId stack = 0; stack < query->code->stacks->len; stack++) {
        if (by_stack[stack].weight == 0 ||
            !is_unoptimised(query, code_stack(query->code, stack)->frame))
            continue;

        guint32 id = find_loop(query, stack);
        cost_add(&cost, by_stack[stack]);
        if (id == NO_ID)
            continue;

        by_loop[id] += by_stack[stack].weight;
        if (hottest == NO_ID || by_loop[id] > by_loop[hottest])
            hottest = id;
    }
    if (hottest == NO_ID || cost.hits < FEWEST_HITS || query_share(query, cost) < SMALLEST_SHARE)
        return;

    const SourceLoop *loop = source_loop_at(loops, hottest);
    Finding finding = {
        .kind = "unoptimised",
        .title = _("Not optimised"),
        .view = "loops",
        .text = describe(query, loop, cost),
        .function = loop->site.function,
        .process = NO_ID,
        .line = loop->site,
        .advice = g_strdup(_("Compile with -O2 or -O3, keep -g, and record again before you change "
                             "any code. With CMake, set CMAKE_BUILD_TYPE to RelWithDebInfo.")),
    };
    budget_charge_finding(query, query_share(query, cost), &finding);
    g_array_append_val(findings, finding);
}
