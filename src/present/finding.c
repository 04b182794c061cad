#include "present/finding.h"

#include "model/abbreviation.h"
#include "model/order.h"

#include <glib/gi18n.h>

enum {
    LONGEST_NAME = 80,
};

static void clear_finding(gpointer finding)
{
    g_free(((Finding *)finding)->text);
    g_free(((Finding *)finding)->advice);
}

static double weight_of(const Finding *finding)
{
    return finding->ranking_seconds != 0 ? finding->ranking_seconds : finding->seconds;
}

static int compare_findings(gconstpointer first, gconstpointer second)
{
    return ORDER_DESCENDING(weight_of(first), weight_of(second));
}

void findings_sort(GArray *findings)
{
    g_array_sort(findings, compare_findings);
}

static gpointer find(const Query *query, gconstpointer finder)
{
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(Finding));
    g_array_set_clear_func(findings, clear_finding);

    ((Finder)finder)(query, findings);
    findings_sort(findings);
    return findings;
}

const GArray *findings_of(const Query *query, Finder finder)
{
    return query_cache(query, (gconstpointer)finder, find, (GDestroyNotify)g_array_unref);
}

void finding_add_to_document(Document *document, const Finding *finding)
{
    document_add_advised_bullet(document, finding->text, finding->advice);
}

void findings_add_to_document(Document *document, const GArray *findings, const char *view)
{
    for (guint i = 0; i < findings->len; i++) {
        if (strcmp(finding_at(findings, i)->view, view) == 0)
            finding_add_to_document(document, finding_at(findings, i));
    }
}

char *finding_short_name(const Query *query, FunctionId function)
{
    return abbreviate_to(code_function(query->code, function)->name, LONGEST_NAME);
}

char *finding_describe_site(const Query *query, const Site *site)
{
    g_autofree char *name = finding_short_name(query, site->function);
    if (site->file == NULL)
        return g_steal_pointer(&name);
    return g_strdup_printf(_("%s, at %s:%u"), name, text_base_name(site->file), site->line);
}
