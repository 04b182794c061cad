#include "features/source/listing_table.h"

#include "features/loops/loops.h"
#include "model/order.h"
#include "present/tables/cells.h"
#include "present/tables/spread_columns.h"
#include "query/line_profile.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    CONTEXT_LINES = 2,
    TAB_WIDTH = 4,
    LONGEST_WHOLE_ROUTINE = 2000,
};

typedef struct {
    guint line; /* 0 for a gap. */
    char *code;
    char *callees;
    char *brackets;
    char *loop_label;
    Cost self;
    Cost total;

    /* For a line of Python, the two parts of its total. */
    Cost interpreted;
    Cost native;
} Row;

static const Row *row_of(const Table *table, ItemId item)
{
    return &g_array_index((const GArray *)table->source, Row, item);
}

static Cell share_if_any(const Table *table, Cost cost)
{
    return cost.weight > 0 ? cell_share(table, cost) : cell_number(NAN);
}

static Cell self_share(const Table *table, ItemId item)
{
    return share_if_any(table, row_of(table, item)->self);
}

static Cell total_share(const Table *table, ItemId item)
{
    return share_if_any(table, row_of(table, item)->total);
}

static Cell python_share(const Table *table, ItemId item)
{
    return share_if_any(table, row_of(table, item)->interpreted);
}

static Cell native_share(const Table *table, ItemId item)
{
    return share_if_any(table, row_of(table, item)->native);
}

static Cell line(const Table *table, ItemId item)
{
    return cell_number(row_of(table, item)->line > 0 ? (double)row_of(table, item)->line : NAN);
}

static Cell code(const Table *table, ItemId item)
{
    return cell_text(row_of(table, item)->code);
}

static Cell callees(const Table *table, ItemId item)
{
    return cell_text(row_of(table, item)->callees);
}

static Cell brackets(const Table *table, ItemId item)
{
    return cell_text(row_of(table, item)->brackets);
}

static Cell loop_label(const Table *table, ItemId item)
{
    return cell_text(row_of(table, item)->loop_label);
}

static double heat(const Table *table, ItemId item)
{
    return query_share(table->query, row_of(table, item)->total);
}

static const Column columns[] = {
    {"self_share", N_("Self %"), CELL_SHARE, 0, self_share},
    SPREAD_COLUMNS(CELL_AMOUNT),
    {"total_share", N_("Total %"), CELL_SHARE, 0, total_share},
    {"python_share", N_("Python %"), CELL_SHARE, COLUMN_HIDES_IF_EMPTY, python_share},
    {"native_share", N_("Native %"), CELL_SHARE, COLUMN_HIDES_IF_EMPTY, native_share},
    {"loops", N_("Loop"), CELL_CODE, COLUMN_HIDES_IF_EMPTY | COLUMN_IS_LAST_FOR_SCRIPTS, brackets},
    {"line", N_("Line"), CELL_IDENTIFIER, 0, line},
    {"code", N_("Code"), CELL_CODE, COLUMN_NAMES_ROW, code},
    {"callees", N_("Callees"), CELL_TEXT, COLUMN_HIDES_IF_EMPTY, callees},
    {"loop_remark", N_("Remark"), CELL_TEXT, COLUMN_HIDES_IF_EMPTY | COLUMN_IS_LAST_FOR_SCRIPTS,
     loop_label},
    {0},
};

static void clear_row(gpointer row)
{
    g_free(((Row *)row)->code);
    g_free(((Row *)row)->callees);
    g_free(((Row *)row)->brackets);
    g_free(((Row *)row)->loop_label);
}

static char *expand_tabs(const char *text)
{
    GString *expanded = g_string_new(NULL);

    for (; *text != '\0'; text++) {
        if (*text == '\t')
            g_string_append_printf(expanded, "%*s", TAB_WIDTH - (int)(expanded->len % TAB_WIDTH),
                                   "");
        else
            g_string_append_c(expanded, *text);
    }
    return g_string_free(expanded, FALSE);
}

static GArray *lines_in_file(const Query *query, const Site *site)
{
    GArray *lines = line_profile_of_function(query, site->function);

    for (guint i = lines->len; i-- > 0;) {
        if (line_profile_at(lines, i)->site.file != site->file)
            g_array_remove_index(lines, i);
    }
    return lines;
}

static int compare_totals(gconstpointer first, gconstpointer second)
{
    return ORDER_DESCENDING(((const ProfiledLine *)first)->total.weight,
                            ((const ProfiledLine *)second)->total.weight);
}

static int compare_numbers(gconstpointer first, gconstpointer second)
{
    return ORDER_ASCENDING(GPOINTER_TO_UINT(first), GPOINTER_TO_UINT(second));
}

static void choose_range(GHashTable *chosen, const SourceFile *source, guint first, guint last)
{
    for (guint number = first; number <= MIN(last, source->lines->len); number++)
        g_hash_table_add(chosen, GUINT_TO_POINTER(number));
}

/* The numbers of the lines to show, in order. */
static GList *choose_lines(const GArray *lines, guint definition, const SourceFile *source,
                           guint most_rows)
{
    g_autoptr(GHashTable) chosen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) by_cost = g_array_copy((GArray *)lines);
    g_array_sort(by_cost, compare_totals);

    for (guint i = 0; i < by_cost->len && g_hash_table_size(chosen) < most_rows; i++) {
        guint number = line_profile_at(by_cost, i)->site.line;
        g_hash_table_add(chosen, GUINT_TO_POINTER(number));
        choose_range(chosen, source, MAX(number, CONTEXT_LINES + 1) - CONTEXT_LINES,
                     number + CONTEXT_LINES);
    }

    guint last = lines->len > 0 ? line_profile_at(lines, lines->len - 1)->site.line : definition;
    gboolean fits = last >= definition && last - definition < MIN(most_rows, LONGEST_WHOLE_ROUTINE);
    if (definition > 0)
        choose_range(chosen, source, definition, fits ? last : definition);
    return g_list_sort(g_hash_table_get_keys(chosen), compare_numbers);
}

static Row make_row(const Query *query, const GArray *lines, const SourceFile *source, guint number)
{
    const ProfiledLine *profiled = line_profile_find(lines, number);
    const char *text = source_file_line(source, number);
    Row row = {number, expand_tabs(text != NULL ? text : "")};

    if (profiled != NULL) {
        row.callees = line_profile_describe_callees(query, profiled);
        row.self = profiled->self;
        row.total = profiled->total;
        row.interpreted = profiled->interpreted;
        row.native = profiled->native;
    }
    return row;
}

static void mark_loops(const Query *query, const char *file, GArray *rows)
{
    g_autoptr(LoopMarks) marks = loop_marks_of_file(query, file);

    for (guint i = 0; i < rows->len; i++) {
        Row *row = &g_array_index(rows, Row, i);
        row->brackets = loop_marks_brackets(marks, row->line, (guint64)row->line + 1);
        row->loop_label = g_strdup(loop_marks_label(marks, row->line));
    }
}

typedef struct {
    const Site *site;
    IdMap *rows; /* By line. */
} RowFinder;

static guint32 row_of_stack(const Query *query, StackId stack, gconstpointer data)
{
    const RowFinder *finder = data;
    const Site *site = code_stack_site(query->code, stack);
    gboolean is_listed =
        site->function == finder->site->function && site->file == finder->site->file;
    return is_listed ? id_map_get(finder->rows, site->line) : NO_ID;
}

static Spread *spread_selves(const Query *query, const Site *site, const GArray *rows)
{
    g_autoptr(IdMap) by_line = id_map_new();
    for (guint i = 0; i < rows->len; i++) {
        if (g_array_index(rows, Row, i).self.weight > 0)
            id_map_set(by_line, g_array_index(rows, Row, i).line, i);
    }
    return spread_sparse_rows(query,
                              &(ItemMap){rows->len, row_of_stack, &(RowFinder){site, by_line}});
}

Table *listing_table_new(const Query *query, const Site *site, const SourceFile *source,
                         guint most_rows)
{
    static const TableKind kind = {.name = "listing",
                                   .columns = columns,
                                   .heat = heat,
                                   .free_source = (GDestroyNotify)g_array_unref};
    const Function *function = code_function(query->code, site->function);
    g_autoptr(GArray) lines = lines_in_file(query, site);
    g_autoptr(GList) numbers =
        choose_lines(lines, function->file == site->file ? function->line : 0, source, most_rows);

    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_array_set_clear_func(rows, clear_row);
    for (const GList *link = numbers; link != NULL; link = link->next) {
        Row row = make_row(query, lines, source, GPOINTER_TO_UINT(link->data));
        if (link->prev != NULL && source->lines->len > 0 &&
            GPOINTER_TO_UINT(link->prev->data) + 1 < row.line)
            g_array_append_vals(rows, &(Row){.code = g_strdup("…")}, 1);
        g_array_append_val(rows, row);
    }
    if (source->lines->len > 0)
        mark_loops(query, site->file, rows);
    return table_new_over_ranks(&kind, query, rows, table_items_up_to(rows->len),
                                spread_selves(query, site, rows));
}
