/* The first screen and the first page: what was found, what ran, and what to doubt. */

#include "features/budget/budget.h"
#include "features/registry.h"
#include "features/summary/summary.h"
#include "model/order.h"
#include "present/charts/timeline_chart.h"

#include <glib/gi18n.h>

enum {
    MOST_FINDINGS = 12,
    MOST_OF_A_KIND = 4,
    MOST_DOUBTS = 6,
    LONGEST_DOUBT = 400,
};

static gboolean always(const Query *query)
{
    return TRUE;
}

static guint count_kind(const GPtrArray *findings, const char *kind)
{
    guint count = 0;
    for (guint i = 0; i < findings->len; i++)
        count += strcmp(((const Finding *)findings->pdata[i])->kind, kind) == 0;
    return count;
}

static int compare_places(gconstpointer first, gconstpointer second)
{
    return ORDER_ASCENDING(*(const Finding *const *)first, *(const Finding *const *)second);
}

/* Each kind gets one place before any gets a second. */
GPtrArray *findings_foremost(const Query *query)
{
    const GArray *all = query_findings(query);
    GPtrArray *foremost = g_ptr_array_new();

    for (guint round = 0; round < MOST_OF_A_KIND; round++) {
        for (guint i = 0; i < all->len && foremost->len < MOST_FINDINGS; i++) {
            const Finding *finding = finding_at(all, i);
            if (count_kind(foremost, finding->kind) == round &&
                !g_ptr_array_find(foremost, finding, NULL))
                g_ptr_array_add(foremost, (gpointer)finding);
        }
    }
    g_ptr_array_sort(foremost, compare_places);
    return foremost;
}

char *findings_describe_rest(const Query *query, const GPtrArray *foremost)
{
    guint rest = query_findings(query)->len - foremost->len;
    if (rest == 0)
        return NULL;
    return g_strdup_printf(ngettext("and %u more finding", "and %u more findings", rest), rest);
}

Chart *summary_budget_new(const Query *query, double *height)
{
    *height = BUDGET_CHART_HEIGHT;
    return query_has_budget(query) && query_budget(query)->total > 0 ? budget_chart_new(query)
                                                                     : NULL;
}

static void add_findings(Document *document, const Query *query)
{
    g_autoptr(GPtrArray) findings = findings_foremost(query);
    g_autofree char *rest = findings_describe_rest(query, findings);
    g_autoptr(GPtrArray) headlines = g_ptr_array_new_with_free_func(g_free);

    for (const View *const *view = all_views(); *view != NULL; view++) {
        if ((*view)->headline != NULL && (*view)->has_data(query))
            g_ptr_array_add(headlines, (*view)->headline(query));
    }

    if (headlines->len + findings->len > 0)
        document_add_text(document, BLOCK_HEADING, _("Findings"));
    for (guint i = 0; i < headlines->len; i++)
        document_add_text(document, BLOCK_BULLET, headlines->pdata[i]);
    for (guint i = 0; i < findings->len; i++)
        finding_add_to_document(document, findings->pdata[i]);
    if (rest != NULL)
        document_add_text(document, BLOCK_NOTE, rest);
}

static void add_quality_notes(Document *document, const Query *query)
{
    g_autoptr(GArray) quality_notes = quality_notes_of(query);
    GArray *facts = facts_new();

    for (guint i = 0; i < quality_notes->len; i++) {
        const QualityNote *quality_note = &g_array_index(quality_notes, QualityNote, i);
        facts_add(
            facts, quality_note->topic,
            g_strdup_printf(quality_note->is_sound ? "%s" : _("beware: %s"), quality_note->text));
    }
    document_add_text(document, BLOCK_HEADING, _("How far to trust it"));
    document_add_facts(document, facts);
}

/* Only what is wrong, and one line if nothing is. */
static void add_doubts(Document *document, const Query *query)
{
    g_autoptr(GArray) quality_notes = quality_notes_of(query);
    guint count = 0;

    for (guint i = 0; i < quality_notes->len; i++) {
        const QualityNote *note = &g_array_index(quality_notes, QualityNote, i);
        if (note->is_sound)
            continue;

        g_autofree char *whole = g_strdup_printf("%s: %s", note->topic, note->text);
        g_autofree char *text = text_shorten(whole, LONGEST_DOUBT);
        if (count++ == 0)
            document_add_text(document, BLOCK_HEADING, _("Warnings"));
        if (count <= MOST_DOUBTS)
            document_add_text(document, BLOCK_BULLET, text);
    }

    guint rest = count - MIN(count, MOST_DOUBTS);
    g_autofree char *more =
        g_strdup_printf(ngettext("and %u more warning", "and %u more warnings", rest), rest);
    if (count == 0)
        document_add_text(document, BLOCK_NOTE,
                          _("The checks of the recording found nothing wrong."));
    else if (rest > 0)
        document_add_text(document, BLOCK_NOTE, more);
}

static void add_timeline(Document *document, const Query *query)
{
    if (query->profile->duration <= 0)
        return;

    double height = 0;
    Chart *chart = timeline_chart_new_for_paper(query, &height);
    document_add_text(document, BLOCK_HEADING, _("Timeline"));
    document_add_chart(document, chart, height);
}

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    if (options->medium == MEDIUM_PAPER) {
        budget_add_to_document(document, query, options);
        add_findings(document, query);
        document_add_text(document, BLOCK_HEADING, _("The run"));
    }
    document_add_facts(document, facts_of_run(query));
    if (options->medium != MEDIUM_PAPER) {
        budget_add_to_document(document, query, options);
        add_findings(document, query);
    }
    add_quality_notes(document, query);
    if (options->medium == MEDIUM_PAPER)
        add_timeline(document, query);

    for (const View *const *view = all_views(); *view != NULL; view++) {
        if ((*view)->add_to_overview != NULL)
            (*view)->add_to_overview(document, query, options);
    }
}

static void compose_for_report(Document *document, const Query *query, const ViewOptions *options)
{
    document_add_facts(document, facts_of_run(query));
    budget_add_to_document(document, query, options);
    add_findings(document, query);
    add_doubts(document, query);
}

const View overview_view = {
    .name = "overview",
    .section = SECTION_SUMMARY,
    .title = N_("Overview"),
    .has_data = always,
    .compose = compose,
    .in_report = {.compose = compose_for_report},
};
