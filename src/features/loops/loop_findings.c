#include "features/loops/loop_findings.h"

#include "features/budget/budget.h"
#include "features/loops/advice.h"
#include "features/loops/unoptimised.h"
#include "query/cost_walk.h"

#include <glib/gi18n.h>

enum {
    FEWEST_HITS = 10,
};

#define SMALLEST_SHARE 0.05

static void add_kernel_weights(const Query *query, const Process *process, double *by_loop)
{
    const SourceLoops *loops = query_loops(query);
    TimeRange range = cost_walk_range(query, process);

    for (SeriesWalk walk = {process, query->metric}; series_walk_next(&walk);) {
        if (!filter_keeps_thread(query->filter, walk.thread))
            continue;

        for (guint i = 0; i < series_length(walk.series); i++) {
            if (series_entry(walk.series, i).label == SAMPLE_IN_USER_CODE)
                continue;

            Sample sample = series_sample(walk.series, i);
            StackId stack = query->shown_stacks[sample.stack];
            guint32 id =
                stack != NO_ID ? loops->of_frame[code_stack(query->code, stack)->frame] : NO_ID;
            if (id != NO_ID && time_range_holds(range, sample.time))
                by_loop[id] += (double)sample.value;
        }
    }
}

/* By loop. The page faults of a loop that fills new memory are no fault of its instructions. */
static double *kernel_weights_of(const Query *query)
{
    double *by_loop = g_new0(double, query_loops(query)->all->len);
    for (guint i = 0; i < query->processes->len; i++)
        add_kernel_weights(query, query_process(query, i), by_loop);
    return by_loop;
}

static char *describe_scalar(const SourceLoop *loop)
{
    LoopTraits traits = loop->hottest->traits;
    if (traits & LOOP_SUMS_VECTORS)
        return g_strdup(_("It loads vectors, but adds their elements to its sum one at a time."));
    if (traits & LOOP_CALLS_MATHS)
        return g_strdup(
            _("It is not vectorised: it calls the maths library for one element at a time."));
    if (traits & LOOP_HAS_REDUCTION)
        return g_strdup(traits & LOOP_TAKES_EXTREME
                            ? _("It is not vectorised: it looks for a minimum or maximum one "
                                "element at a time.")
                            : _("It is not vectorised: it adds to a sum one element at a time."));
    if (loop->widest_bits > 0)
        return g_strdup(_("It has a vectorised version, but mostly runs the scalar one."));
    return g_strdup(_("It is not vectorised: it works on one element at a time."));
}

static char *describe_stride(const SourceLoop *loop)
{
    g_autofree char *bytes = unit_format(UNIT_BYTES, (double)loop->hottest->stride);

    if (loop->hottest->stride == 0)
        return g_strdup(_("Each iteration goes to another row or column of an array, while a loop "
                          "around it goes to the next element."));
    if (loop->hottest->stride_kind == STRIDE_SPARSE)
        return g_strdup_printf(_("It goes through memory in steps of %s, and so uses a small part "
                                 "of each cache line that it fetches."),
                               bytes);
    return g_strdup_printf(_("It goes through an array in steps of %s, while a loop around it goes "
                             "to the next element."),
                           bytes);
}

static char *describe_divides(const SourceLoop *loop)
{
    LoopTraits traits = loop->hottest->traits;
    g_autofree char *share =
        unit_format(UNIT_SHARE, (double)loop->at_divides.weight / (double)loop->self.weight);

    if ((traits & LOOP_TAKES_ROOTS) == 0)
        return g_strdup_printf(_("%s of its samples fall on its divisions."), share);
    if ((traits & (LOOP_DIVIDES_FLOATS | LOOP_DIVIDES_INTEGERS)) == 0)
        return g_strdup_printf(_("%s of its samples fall on its square roots."), share);
    return g_strdup_printf(_("%s of its samples fall on its divisions and square roots."), share);
}

/* Its text is only the evidence. */
static Finding diagnose(const Query *query, const SourceLoop *loop, Diagnosis diagnosis)
{
    const SourceLoops *loops = query_loops(query);

    switch (diagnosis) {
    case DIAGNOSIS_STRIDED:
        return (Finding){"strided-access", _("Strided access"), .text = describe_stride(loop),
                         .advice = advice_for_stride(query->code, loop)};
    case DIAGNOSIS_DIVIDE_BOUND:
        return (Finding){"divide-bound", _("Divides"), .text = describe_divides(loop),
                         .advice = advice_for_divides(loops, loop)};
    case DIAGNOSIS_SCALAR:
        return (Finding){"scalar-loop", _("Scalar loop"), .text = describe_scalar(loop),
                         .advice = advice_for_scalar(loop)};
    default:
        return (Finding){
            "narrow-vectors", _("Narrow vectors"),
            .text = g_strdup_printf(_("It uses vectors of %u bits, and the machine has %u."),
                                    loop->hottest->vector_bits, loops->machine_bits),
            .advice = advice_for_narrow(loop)};
    }
}

/* Of a loop in the headers of the language's library, the user can change only the options. */
static gboolean can_be_mended(const Query *query, const SourceLoop *loop, Diagnosis diagnosis)
{
    if (!routine_is_the_users(query->code, loop->routine, &loop->site) ||
        code_site_category(query->code, &loop->site) == CATEGORY_LANGUAGE)
        return FALSE;
    return diagnosis == DIAGNOSIS_SCALAR || diagnosis == DIAGNOSIS_NARROW ||
           ((diagnosis == DIAGNOSIS_STRIDED || diagnosis == DIAGNOSIS_DIVIDE_BOUND) &&
            !loop->is_in_library_header);
}

/* The maths functions would be vectorised with the loop that calls them. */
static Cost cost_at_stake(const SourceLoop *loop, Diagnosis diagnosis)
{
    gboolean is_about_vectors = diagnosis == DIAGNOSIS_SCALAR || diagnosis == DIAGNOSIS_NARROW;
    return is_about_vectors &&
                   (loop->hottest->traits & (LOOP_CALLS_MATHS | LOOP_CALLS_VECTOR_MATHS))
               ? loop->total
               : loop->self;
}

static void add_finding(const Query *query, const SourceLoop *loop, Diagnosis diagnosis,
                        GArray *findings)
{
    Cost cost = cost_at_stake(loop, diagnosis);
    Finding finding = diagnose(query, loop, diagnosis);
    g_autofree char *evidence = finding.text;
    g_autofree char *name = finding_short_name(query, loop->site.function);
    g_autofree char *share = unit_format(UNIT_SHARE, query_share(query, cost));
    g_autofree char *place = loop->site.file != NULL ? site_format(&loop->site)
                                                     : g_strdup_printf("0x%" G_GINT64_MODIFIER "x",
                                                                       loop->hottest->header);

    finding.text = g_strdup_printf(_("The loop at %s in %s takes %s of the CPU time. %s"), place,
                                   name, share, evidence);
    finding.view = "loops";
    finding.function = loop->site.function;
    finding.process = NO_ID;
    budget_charge_finding(query, query_share(query, cost), &finding);
    finding.line = loop->site;
    g_array_append_val(findings, finding);
}

void loop_findings_add(const Query *query, GArray *findings)
{
    if (!metric_is_processor_time(query->metric) || query->profile->loops->routines->len == 0)
        return;

    const SourceLoops *loops = query_loops(query);
    g_autofree double *kernel_weights = NULL;
    unoptimised_add_finding(query, findings);

    for (guint i = 0; i < loops->by_cost->len; i++) {
        guint32 id = g_array_index(loops->by_cost, guint32, i);
        const SourceLoop *loop = source_loop_at(loops, id);
        Diagnosis diagnosis = diagnosis_of(loops, loop);
        Cost cost = cost_at_stake(loop, diagnosis);
        if (cost.hits < FEWEST_HITS || query_share(query, cost) < SMALLEST_SHARE ||
            !can_be_mended(query, loop, diagnosis))
            continue;

        if (kernel_weights == NULL)
            kernel_weights = kernel_weights_of(query);
        if (2 * kernel_weights[id] < (double)cost.weight)
            add_finding(query, loop, diagnosis, findings);
    }
}
