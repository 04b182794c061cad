#include "export/classic/text.h"

enum {
    PERCENTAGE_WIDTH = sizeof "100.0%" - 1,
    LISTING_COUNT_WIDTH = 5,
};

/* A count is as wide as the widest in `rows`. */
static int cell_width(const Classic *classic, const GArray *rows, int least_for_counts)
{
    if (!classic->options->shows_counts)
        return PERCENTAGE_WIDTH;

    guint64 largest = 0;
    for (guint i = 0; i < rows->len; i++) {
        for (guint column = 0; column < classic->columns->shown->len; column++)
            largest = MAX(largest, g_array_index(rows, ColumnRow, i).costs[column].hits);
    }
    return MAX(least_for_counts, g_snprintf(NULL, 0, "%" G_GUINT64_FORMAT, largest));
}

static void add_legend(GString *output, const Classic *classic)
{
    g_autoptr(GPtrArray) lines = classic_legend(classic);
    g_string_append_printf(output, "%s:\n", CLASSIC_LEGEND_TITLE);
    for (guint i = 0; i < lines->len; i++)
        g_string_append_printf(output, "  %s\n", (char *)lines->pdata[i]);
}

static void add_summary(GString *output, const Classic *classic, Grouping grouping)
{
    g_autoptr(GPtrArray) rows = classic_summary_rows(classic, grouping);
    int width = cell_width(classic, classic->summaries[grouping], 1);

    g_string_append_printf(output, "\n%s:\n", classic_summary_title(grouping));
    for (guint i = 0; i < rows->len; i++) {
        const ColumnRow *row = rows->pdata[i];
        for (guint column = 0; column < classic->columns->shown->len; column++) {
            g_autofree char *cell = classic_cell(classic, column, row->costs[column]);
            g_string_append_printf(output, " %*s", width, cell);
        }

        g_autofree char *name = classic_row_name(classic, grouping, row);
        g_string_append_printf(output, " %s\n", name);
    }
}

static void add_listing(GString *output, const Classic *classic, const Listing *listing)
{
    int width = cell_width(classic, classic->summaries[GROUP_BY_LINE], LISTING_COUNT_WIDTH);

    g_string_append_printf(output, "\nFile %s with profile annotations.\n", listing->path);
    if (listing->source->problem != NULL)
        g_string_append_printf(output, "%s\n", listing->source->problem);

    for (guint line = 1; line <= listing->last_line; line++) {
        const Cost *costs = listing_costs(listing, line);
        const char *text = source_file_line(listing->source, line);
        if (costs == NULL && text == NULL)
            continue;

        g_string_append_printf(output, "%*u", width, line);
        for (guint column = 0; column < classic->columns->shown->len; column++) {
            g_autofree char *cell = costs != NULL && costs[column].hits > 0
                                        ? classic_cell(classic, column, costs[column])
                                        : g_strdup("");
            g_string_append_printf(output, " %*s", width, cell);
        }
        g_string_append_printf(output, " %s\n", text != NULL ? text : "");
    }
}

void classic_text_render(const Classic *classic, GString *output)
{
    add_legend(output, classic);
    for (Grouping grouping = 0; grouping <= GROUP_BY_LINE; grouping++) {
        if (classic->options->shows_summary[grouping])
            add_summary(output, classic, grouping);
    }
    for (guint i = 0; i < classic->listings->len; i++) {
        if (classic_listing(classic, i)->source->state != SOURCE_MISSING)
            add_listing(output, classic, classic_listing(classic, i));
    }
}
