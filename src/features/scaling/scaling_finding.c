#include "features/scaling/scaling_finding.h"

#include "features/scaling/scaling_tables.h"
#include "features/scaling/study.h"
#include "model/abbreviation.h"
#include "query/own_code.h"

#include <math.h>

/* A smaller loss is no reason to change anything, or may be the sampling's. */
#define SMALLEST_LOST_SHARE 0.02
#define SMALLEST_LOST_SECONDS 0.015

/* A caller explains a routine's loss if it has most of that, and clearly less of its time. */
#define CALLERS_LEAST_LOSS 0.7
#define CALLERS_MOST_TIME 0.9

enum {
    LONGEST_NAME = 80,
};

static Part largest_loss(const Study *study)
{
    Part largest = 0;
    for (Part part = 0; part < PART_COUNT; part++) {
        if (study_lost_share(study, study_last(study), part) >
            study_lost_share(study, study_last(study), largest))
            largest = part;
    }
    return largest;
}

static void add_largest_loss(GString *text, const Study *study)
{
    static const char *const phrases[PART_COUNT] = {
        [PART_SERIAL] = N_("to serial code"),
        [PART_IMBALANCE] = N_("to uneven shares of the work"),
        [PART_COMMUNICATION] = N_("to communication and locks"),
        [PART_COMPUTATION] = N_("to computation that has grown"),
        [PART_WAITS] = N_("to I/O and sleep"),
        [PART_NO_CPU] = N_("to waiting for a free CPU"),
        [PART_OTHER] = N_("to starting, ending and what was not seen"),
    };
    Part part = largest_loss(study);
    double lost = study_lost_share(study, study_last(study), part);
    g_autofree char *share = unit_format(UNIT_SHARE, lost);

    if (lost >= SMALLEST_LOST_SHARE) {
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("The largest loss, %s of the elapsed time, is %s."), share,
                               _(phrases[part]));
    }
}

static void add_serial_fraction(GString *text, const Study *study)
{
    double fraction = study_serial_fraction(study, study_last(study));
    g_autofree char *serial = g_strdup_printf("%.3g%%", 100 * fraction);
    g_autofree char *before = unit_format(UNIT_SECONDS, study_first(study)->undisturbed);
    g_autofree char *after = unit_format(UNIT_SECONDS, study_last(study)->undisturbed);

    g_string_append_c(text, ' ');
    if (isnan(fraction))
        g_string_append(text, _("The serial fraction is unknown, since workers waited both for "
                                "their turn and for a CPU."));
    else if (study->was_busy)
        g_string_append_printf(text,
                               _("With a CPU for each worker, the time would go from about %s to "
                                 "%s, which gives a serial fraction of %s."),
                               before, after, serial);
    else
        g_string_append_printf(text, _("The serial fraction is %s."), serial);
}

char *scaling_describe(const Query *query)
{
    const Study *study = query->profile->study;
    const RunSummary *last = study_last(study);
    g_autofree char *few = run_describe_workers(study_first(study));
    g_autofree char *many = run_describe_workers(last);
    if (last->workers == study_first(study)->workers)
        return g_strdup_printf(_("No run has more than %s, so there is no scaling to see."), few);

    g_autofree char *before = unit_format(UNIT_SECONDS, study_first(study)->elapsed);
    g_autofree char *after = unit_format(UNIT_SECONDS, last->elapsed);
    g_autofree char *efficiency = unit_format(UNIT_SHARE, study_efficiency(study, last));
    GString *text = g_string_new(NULL);
    g_string_printf(
        text,
        study->is_weak ? _("From %s to %s, the elapsed time goes from %s to %s: a scaled speed-up "
                           "of %.2f, and an efficiency of %s.")
                       : _("From %s to %s, the elapsed time goes from %s to %s: a speed-up of "
                           "%.2f, and an efficiency of %s."),
        few, many, before, after, study_speedup(study, last, last->elapsed), efficiency);
    add_largest_loss(text, study);
    add_serial_fraction(text, study);
    return g_string_free(text, FALSE);
}

static guint distance_of(GHashTable *callers, const char *name)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(callers, name));
}

static void note_distance(GHashTable *callers, const char *name, guint distance)
{
    if (distance_of(callers, name) == 0 || distance < distance_of(callers, name))
        g_hash_table_insert(callers, (gpointer)name, GUINT_TO_POINTER(distance));
}

/* Maps their names to how many calls they are from the routine, at the least, plus one. */
static GHashTable *find_callers(const Query *query, const char *name)
{
    const Code *code = query->code;
    GHashTable *callers = g_hash_table_new(g_str_hash, g_str_equal);

    for (StackId id = 0; id < code->stacks->len; id++) {
        const Site *site = own_code_innermost_site(code, id);
        if (site == NULL || strcmp(code_function(code, site->function)->name, name) != 0)
            continue;

        guint distance = 0;
        for (StackId outer = id; outer != NO_ID; outer = code_stack(code, outer)->parent) {
            FrameId frame = code_stack(code, outer)->frame;
            for (guint depth = 0; depth < code_site_count(code, frame); depth++) {
                const Site *caller = code_site(code, frame, depth);
                if (distance > 0 || caller == site)
                    note_distance(callers, code_function(code, caller->function)->name, ++distance);
            }
        }
    }
    return callers;
}

/* A routine that serial and parallel code both call loses its time under the serial caller. */
static const Loss *find_caller_to_blame(const Query *query, const Loss *callee)
{
    const GArray *losses = query->profile->study->routines;
    g_autoptr(GHashTable) callers = find_callers(query, callee->name);
    const Loss *best = NULL;

    for (guint i = 0; i < losses->len; i++) {
        const Loss *loss = &g_array_index(losses, Loss, i);
        if (loss != callee && g_hash_table_contains(callers, loss->name) &&
            loss->lost.total >= CALLERS_LEAST_LOSS * callee->lost.self &&
            loss->first.total <= CALLERS_MOST_TIME * callee->first.self &&
            (best == NULL || distance_of(callers, loss->name) < distance_of(callers, best->name)))
            best = loss;
    }
    return best;
}

static const char *advise(const Study *study, gboolean is_mpi)
{
    if (is_mpi)
        return _("Give each rank more work between calls, or send fewer and larger messages. "
                 "vmon --messages shows who waits for whom.");

    switch (largest_loss(study)) {
    case PART_SERIAL:
        return _("The other workers have nothing to do meanwhile. Share it among them, or run it "
                 "less often.");
    case PART_IMBALANCE:
        return _("Some workers spend longer there than others. Divide its work more evenly.");
    case PART_COMPUTATION:
        return _("Look for work that every worker repeats, and for workers that compete for memory "
                 "bandwidth or a cache line.");
    default:
        return NULL;
    }
}

static gboolean is_call_of_mpi(const Query *query, const char *name)
{
    FunctionId function = scaling_find_function(query, name);
    return function != NO_ID && code_site_category(query->code, &(Site){function}) == CATEGORY_MPI;
}

/* Where ranks lack a CPU, the others spin in MPI meanwhile, which is no fault of the call's. */
static const Loss *find_first_loss(const Query *query)
{
    const Study *study = query->profile->study;
    for (guint i = 0; i < study->routines->len; i++) {
        const Loss *loss = &g_array_index(study->routines, Loss, i);
        if (!study_last(study)->was_busy || !is_call_of_mpi(query, loss->name))
            return loss;
    }
    return NULL;
}

static GString *describe_loss(const Study *study, const char *routine, double seconds,
                              double lost_seconds)
{
    g_autofree char *name = abbreviate_to(routine, LONGEST_NAME);
    g_autofree char *workers = run_describe_workers(study_last(study));
    g_autofree char *taken = unit_format(UNIT_SECONDS, seconds);
    g_autofree char *lost = unit_format(UNIT_SECONDS, lost_seconds);
    GString *text = g_string_new(NULL);

    if (study_last(study)->is_rough)
        g_string_printf(text, _("%s loses the most as workers are added."), name);
    else
        g_string_printf(text,
                        study->was_busy
                            ? _("%s loses the most as workers are added: on %s, with a CPU for "
                                "each, it would take %s, %s more than if it scaled.")
                            : _("%s loses the most as workers are added: on %s it takes %s of "
                                "elapsed time, %s more than if it scaled."),
                        name, workers, taken, lost);
    return text;
}

void scaling_add_findings(const Query *query, GArray *findings)
{
    const Study *study = query->profile->study;
    if (study == NULL || study_last(study)->workers == study_first(study)->workers)
        return;

    const Loss *loss = find_first_loss(query);
    if (loss == NULL || loss->lost.self < fmax(SMALLEST_LOST_SHARE * study_last(study)->undisturbed,
                                               SMALLEST_LOST_SECONDS))
        return;

    const Loss *caller = find_caller_to_blame(query, loss);
    double seconds = caller != NULL ? caller->last.total : loss->last.self;
    double lost_seconds = caller != NULL ? caller->lost.total : loss->lost.self;
    const char *blamed = caller != NULL ? caller->name : loss->name;

    GString *text = describe_loss(study, blamed, seconds, lost_seconds);
    if (caller != NULL) {
        g_autofree char *callee = abbreviate_to(loss->name, LONGEST_NAME);
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("That time is spent in %s."), callee);
    }

    FunctionId function = scaling_find_function(query, blamed);
    gboolean is_mpi = is_call_of_mpi(query, blamed);
    gboolean is_start_up = g_str_has_prefix(blamed, "MPI_Init");
    Finding finding = {"scaling",
                       _("Scaling"),
                       "scaling",
                       g_string_free(text, FALSE),
                       function,
                       NO_ID,
                       lost_seconds,
                       .advice = g_strdup(is_start_up
                                              ? _("Starting MPI takes a fixed time, which matters "
                                                  "more in a short run. Study a longer run.")
                                              : advise(study, is_mpi))};
    g_array_append_val(findings, finding);
}
