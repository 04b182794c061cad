/* I/O by file, after Cray's procview. */

#include "features/feature.h"
#include "features/io/files.h"
#include "features/io/files_table.h"
#include "features/io/small_calls.h"
#include "present/facts.h"

#include <glib/gi18n.h>

enum {
    ROWS_ON_PAPER = 80,
};

static char *describe_traffic(const FileTraffic *traffic)
{
    g_autofree char *bytes = unit_format(UNIT_BYTES, traffic->bytes);
    g_autofree char *calls = unit_format(UNIT_COUNT, traffic->calls);
    g_autofree char *time = unit_format(UNIT_SECONDS, traffic->seconds);
    return g_strdup_printf(ngettext("%s in %s call, taking %s", "%s in %s calls, taking %s",
                                    (gulong)MIN(traffic->calls, G_MAXUINT)),
                           bytes, calls, time);
}

static char *describe_remainder(const FileUse *remainder)
{
    g_autofree char *read = unit_format(UNIT_BYTES, remainder->reading.bytes);
    g_autofree char *written = unit_format(UNIT_BYTES, remainder->writing.bytes);
    return g_strdup_printf(_("%s read, %s written, by the kernel's count"), read, written);
}

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    const Files *files = query_files(query);
    GArray *facts = facts_new();

    facts_add(facts, _("Read in all"), describe_traffic(&files->total.reading));
    facts_add(facts, _("Written in all"), describe_traffic(&files->total.writing));
    facts_add(facts, _("Files"), unit_format(UNIT_COUNT, files->uses->len));
    if (query_has_readings(query))
        facts_add(facts, _("Not attributed"), describe_remainder(&files->remainder));
    document_add_facts(document, facts);
    findings_add_to_document(document, findings_of(query, small_calls_add_findings), "files");

    if (filter_limits_time(query->filter) || query->filter->threads->len > 0 ||
        query->filter->within != NULL)
        document_add_text(document, BLOCK_BULLET,
                          _("I/O is counted over each process's whole life, so it can be filtered "
                            "only by rank and pid."));
    document_add_table(document, files_table_new(query), view_row_limit(options, ROWS_ON_PAPER));
}

static const View files_view = {
    .name = "files",
    .section = SECTION_FILES,
    .title = N_("Files"),
    .without_data = N_("Files were not watched in this run. Record it with: vmon --io PROGRAM"),
    .has_data = query_has_files,
    .compose = compose,
    .in_report = {.rows = 5},
};

const Feature io_feature = {
    .views = (const View *const[]){&files_view, NULL},
    .lists = (const ReportList[]){{"files", files_list_new}, {0}},
    .find = small_calls_add_findings,
};
