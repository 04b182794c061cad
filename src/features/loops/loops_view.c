/* The hot loops: how they were compiled, what holds them back, and what to try. */

#include "features/feature.h"
#include "features/loops/first_lines.h"
#include "features/loops/loop_findings.h"
#include "features/loops/loops_table.h"
#include "features/loops/mix_chart.h"
#include "features/loops/source_loops.h"

#include <glib/gi18n.h>

enum {
    ROWS_ON_PAPER = 12,
};

static gboolean has_data(const Query *query)
{
    return metric_is_of_processor(query->metric) && query->profile->loops->routines->len > 0 &&
           query_loops(query)->by_cost->len > 0;
}

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    Chart *chart = mix_chart_new(query);
    findings_add_to_document(document, findings_of(query, loop_findings_add), "loops");
    if (chart != NULL)
        document_add_chart(document, chart, mix_chart_natural_height(query));
    document_add_table(document, loops_table_new(query), view_row_limit(options, ROWS_ON_PAPER));
    document_add_text(document, BLOCK_NOTE,
                      _("Vector, Scalar, Divide and Memory are shares of a loop's instructions, "
                        "not of its time."));
}

static const View loops_view = {
    .name = "loops",
    .section = SECTION_SOURCE,
    .title = N_("Loops"),
#ifdef HAVE_ZYDIS
    .without_data = N_("No loops were found here. Finding them needs CPU samples in x86-64 or "
                       "ARM64 code, and the build that ran or its stored names."),
#else
    .without_data = N_("No loops were found here. This VProf was built without Zydis, so it "
                       "cannot find them in x86-64 code."),
#endif
    .has_data = has_data,
    .compose = compose,
    .in_report = {.rows = 4},
};

const Feature loops_feature = {
    .views = (const View *const[]){&loops_view, NULL},
    .lists = (const ReportList[]){{"loops", loops_table_new}, {0}},
    .find = loop_findings_add,
    .prepare = first_lines_correct,
};
