/* The first screen and the first page: what was found, what ran, and what to doubt. */

#include "features/budget/budget.h"
#include "features/registry.h"
#include "features/summary/summary.h"
#include "present/charts/timeline_chart.h"

#include <glib/gi18n.h>

enum {
    MOST_FINDINGS = 10,
    MOST_OF_A_KIND = 4,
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

GPtrArray *findings_foremost(const Query *query)
{
    GPtrArray *foremost = g_ptr_array_new();
    for (guint i = 0; i < query_findings(query)->len && foremost->len < MOST_FINDINGS; i++) {
        const Finding *finding = finding_at(query_findings(query), i);
        if (count_kind(foremost, finding->kind) < MOST_OF_A_KIND)
            g_ptr_array_add(foremost, (gpointer)finding);
    }
    return foremost;
}

char *findings_describe_rest(const Query *query, const GPtrArray *foremost)
{
    guint rest = query_findings(query)->len - foremost->len;
    if (rest == 0)
        return NULL;
    return g_strdup_printf(ngettext("and %u more finding", "and %u more findings", rest), rest);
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

const View overview_view = {
    .name = "overview",
    .section = SECTION_SUMMARY,
    .title = N_("Overview"),
    .has_data = always,
    .compose = compose,
};
