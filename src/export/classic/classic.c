#include "export/classic/classic.h"

#include "model/error.h"

#include <glib/gi18n.h>

#define UNKNOWN "<unknown>"

enum {
    MOST_HIDDEN_IN_LEGEND = 64,
    TENTHS_OF_A_PERCENT = 1000,

    /* A damaged file could claim a line in the billions. */
    MOST_LINES_PAST_THE_END = 100000,
};

static void clear_listing(gpointer listing)
{
    g_hash_table_unref(((Listing *)listing)->costs_by_line);
}

static void add_listing(Classic *classic, const char *path)
{
    for (guint i = 0; i < classic->listings->len; i++) {
        if (classic_listing(classic, i)->path == path)
            return;
    }

    const SourceFile *source = sources_read(classic->query->profile->sources, path);
    Listing listing = {path, source, g_hash_table_new(NULL, NULL), source->lines->len};
    const GArray *rows = classic->summaries[GROUP_BY_LINE];

    for (guint i = 0; i < rows->len; i++) {
        const ColumnRow *row = &g_array_index(rows, ColumnRow, i);
        if (row->site.file != path || row->site.line > source->lines->len + MOST_LINES_PAST_THE_END)
            continue;
        g_hash_table_insert(listing.costs_by_line, GUINT_TO_POINTER(row->site.line), row->costs);
        listing.last_line = MAX(listing.last_line, row->site.line);
    }
    g_array_append_val(classic->listings, listing);
}

static gboolean is_same_file(const char *first, const char *second)
{
    g_autofree char *first_real = realpath(first, NULL);
    g_autofree char *second_real = second != NULL ? realpath(second, NULL) : NULL;
    return first_real != NULL && g_strcmp0(first_real, second_real) == 0;
}

/* By the end of its path, or by where it is now. */
static gboolean names_file(const Classic *classic, const char *name, const char *recorded)
{
    g_autofree char *printable = text_make_printable(name);
    g_autofree char *ending = g_strconcat("/", printable, NULL);

    if (strcmp(text_base_name(recorded), text_base_name(printable)) != 0)
        return FALSE;
    return strcmp(recorded, printable) == 0 || g_str_has_suffix(recorded, ending) ||
           is_same_file(name, recorded) ||
           is_same_file(name, sources_read(classic->query->profile->sources, recorded)->path);
}

/* Callers count too: their listing shows that none of the cost is their own. */
static gboolean add_listings_named(Classic *classic, const char *name, GError **error)
{
    const Code *code = classic->query->profile->code;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    gboolean is_known = FALSE;

    for (ScopeId id = 0; id < code->scopes->len; id++) {
        const char *path = code_scope(code, id)->site.file;
        if (path != NULL && g_hash_table_add(seen, (gpointer)path) &&
            names_file(classic, name, path)) {
            add_listing(classic, path);
            is_known = TRUE;
        }
    }
    return is_known ||
           vprof_fail(error, VPROF_ERROR_INPUT,
                      _("no sample was taken in a source file named %s; -f lists the files"), name);
}

Classic *classic_new(const Query *query, const ClassicOptions *options, GError **error)
{
    g_autoptr(Classic) classic = g_new0(Classic, 1);
    classic->query = query;
    classic->options = options;
    classic->columns = columns_new(query, options->aggregate_from);
    classic->listings = g_array_new(FALSE, FALSE, sizeof(Listing));
    g_array_set_clear_func(classic->listings, clear_listing);
    for (Grouping grouping = 0; grouping <= GROUP_BY_LINE; grouping++)
        classic->summaries[grouping] = columns_group(classic->columns, query->code, grouping);

    if (classic->columns->shown->len == 0) {
        vprof_fail(error, VPROF_ERROR_INPUT, _("there are no samples to sum up"));
        return NULL;
    }

    for (char **name = options->annotated; name != NULL && *name != NULL; name++) {
        if (!add_listings_named(classic, *name, error))
            return NULL;
    }

    const GArray *files = classic->summaries[GROUP_BY_FILE];
    for (guint i = 0; options->annotates_all && i < files->len; i++) {
        if (g_array_index(files, ColumnRow, i).site.file != NULL)
            add_listing(classic, g_array_index(files, ColumnRow, i).site.file);
    }
    return g_steal_pointer(&classic);
}

void classic_free(Classic *classic)
{
    g_array_unref(classic->listings);
    for (Grouping grouping = 0; grouping <= GROUP_BY_LINE; grouping++)
        g_array_unref(classic->summaries[grouping]);
    columns_free(classic->columns);
    g_free(classic);
}

char *classic_column_origin(const Classic *classic, const CostColumn *column)
{
    static const char *const roles[] = {"", "(min)", "(max)", "(sum)"};
    const Process *process = column->process;

    if (process == NULL || classic->query->processes->len == 1)
        return g_strdup(roles[column->role]);
    if (process->only_file != NULL)
        return g_strdup(process->only_file);
    if (process->rank != NO_RANK)
        return g_strdup_printf("rank %d", process->rank);
    return g_strdup_printf("%s pid %u", process_name(process), process->key.pid);
}

static char *describe_column(const Classic *classic, const CostColumn *column)
{
    const Metric *metric = column->metric;
    const char *measure = metric->unit == UNIT_SECONDS ? "Time" : "Count";
    g_autofree char *origin = classic_column_origin(classic, column);
    GString *text = g_string_new(NULL);

    if (column->process == NULL)
        g_string_printf(text, "%s %s - %s", metric->name, origin, measure);
    else
        g_string_printf(text, "%s - %s%s%s", metric->name, measure, *origin != '\0' ? ", " : "",
                        origin);

    g_string_append_printf(text, " (%" G_GUINT64_FORMAT " samples", column->total.hits);
    if (column->overflows > 0)
        g_string_append_printf(text, " + %" G_GUINT64_FORMAT " overflows", column->overflows);
    if (column->out_of_range > 0)
        g_string_append_printf(text, " + %" G_GUINT64_FORMAT " out of range", column->out_of_range);
    g_string_append(text, column->by_line != NULL ? ")" : ") [not shown]");
    return g_string_free(text, FALSE);
}

GPtrArray *classic_legend(const Classic *classic)
{
    const GArray *columns = classic->columns->all;
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    guint hidden = 0;

    for (guint i = 0; i < columns->len; i++) {
        const CostColumn *column = &g_array_index(columns, CostColumn, i);
        if (column->by_line != NULL || ++hidden <= MOST_HIDDEN_IN_LEGEND)
            g_ptr_array_add(lines, describe_column(classic, column));
    }
    if (hidden > MOST_HIDDEN_IN_LEGEND)
        g_ptr_array_add(lines,
                        g_strdup_printf("and %u more [not shown]", hidden - MOST_HIDDEN_IN_LEGEND));
    return lines;
}

const char *classic_summary_title(Grouping grouping)
{
    static const char *const titles[] = {N_("File Summary"), N_("Function Summary"),
                                         N_("Line Summary")};
    return titles[grouping];
}

double classic_share(const Classic *classic, guint column, Cost cost)
{
    return (double)cost.weight /
           (double)MAX(columns_shown(classic->columns, column)->total.weight, 1);
}

/* Rounded half up, and in whole numbers so that a half is exact. */
static guint tenths_of(const Classic *classic, guint column, Cost cost)
{
    unsigned __int128 total = MAX(columns_shown(classic->columns, column)->total.weight, 1);
    return ((unsigned __int128)cost.weight * TENTHS_OF_A_PERCENT + total / 2) / total;
}

char *classic_cell(const Classic *classic, guint column, Cost cost)
{
    if (classic->options->shows_counts)
        return g_strdup_printf("%" G_GUINT64_FORMAT, cost.hits);

    guint tenths = tenths_of(classic, column, cost);
    return g_strdup_printf("%u.%u%%", tenths / 10, tenths % 10);
}

GPtrArray *classic_summary_rows(const Classic *classic, Grouping grouping)
{
    const GArray *rows = classic->summaries[grouping];
    guint last = classic->columns->shown->len - 1;
    GPtrArray *kept = g_ptr_array_new();
    double share_before = 0;

    for (guint i = 0; i < rows->len; i++) {
        ColumnRow *row = &g_array_index(rows, ColumnRow, i);
        gboolean is_visible = classic->options->shows_counts;
        double largest_share = 0;

        for (guint column = 0; column <= last; column++) {
            is_visible |= tenths_of(classic, column, row->costs[column]) > 0;
            largest_share = MAX(largest_share, classic_share(classic, column, row->costs[column]));
        }
        if (is_visible &&
            significance_keeps(&classic->options->significance, largest_share, share_before))
            g_ptr_array_add(kept, row);
        share_before += classic_share(classic, last, row->costs[last]);
    }
    return kept;
}

char *classic_row_name(const Classic *classic, Grouping grouping, const ColumnRow *row)
{
    if (grouping == GROUP_BY_FUNCTION)
        return g_strdup(code_function(classic->query->code, row->site.function)->name);
    if (row->site.file == NULL)
        return g_strdup(UNKNOWN);
    return grouping == GROUP_BY_FILE ? g_strdup(row->site.file)
                                     : g_strdup_printf("%s:%u", row->site.file, row->site.line);
}
