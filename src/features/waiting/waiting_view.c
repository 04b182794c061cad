/* Every wait, with its reason, its line and what it was for. */

#include "features/feature.h"
#include "features/waiting/waiting.h"
#include "features/waiting/waiting_findings.h"
#include "features/waiting/waiting_tables.h"

#include <glib/gi18n.h>

enum {
    ROWS_ON_PAPER = 30,
};

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    guint limit = view_row_limit(options, ROWS_ON_PAPER);

    findings_add_to_document(document, findings_of(query, waiting_add_findings), "waiting");
    document_add_table(document, waits_table_new(query), limit);
    if (options->medium != MEDIUM_WINDOW)
        document_add_titled_table(document, _("Locks"), locks_table_new(query), limit);
}

static const View waiting_view = {
    .name = "waiting",
    .section = SECTION_TIME,
    .title = N_("Waiting"),
    .without_data = N_("Waits were not recorded in this run. Record it with vmon PROGRAM, without "
                       "--no-blocked."),
    .has_data = query_has_waits,
    .compose = compose,
};

const Feature waiting_feature = {
    .views = (const View *const[]){&waiting_view, NULL},
    .lists = (const ReportList[]){{"locks", locks_table_new}, {0}},
    .find = waiting_add_findings,
};
