#include "features/loops/loops_table.h"

#include "features/loops/counters.h"
#include "features/loops/diagnosis.h"
#include "present/tables/cells.h"

#include <glib/gi18n.h>

typedef struct {
    LoopCounters *counters;
    GPtrArray *widths; /* The texts, by loop. */
} Rows;

static const SourceLoop *loop_of(const Table *table, ItemId item)
{
    return source_loop_at(query_loops(table->query), item);
}

static const LoopCounters *counters_of(const Table *table, ItemId item)
{
    return &((const Rows *)table->source)->counters[item];
}

static FunctionId function_of(const Table *table, ItemId item)
{
    return loop_of(table, item)->site.function;
}

static Cell source(const Table *table, ItemId item)
{
    return (Cell){loop_of(table, item)->site.file, loop_of(table, item)->site.line};
}

static Cell line(const Table *table, ItemId item)
{
    const Site *site = &loop_of(table, item)->site;
    return cell_number_if(site->file != NULL, site->line);
}

static Cell address(const Table *table, ItemId item)
{
    return cell_number((double)loop_of(table, item)->hottest->header);
}

static Cell address_without_line(const Table *table, ItemId item)
{
    return loop_of(table, item)->site.file == NULL ? address(table, item) : cell_number(NAN);
}

static Cell depth(const Table *table, ItemId item)
{
    return cell_number(loop_of(table, item)->depth + 1);
}

static Cell self(const Table *table, ItemId item)
{
    return cell_amount(table, loop_of(table, item)->self);
}

static Cell self_share(const Table *table, ItemId item)
{
    return cell_share(table, loop_of(table, item)->self);
}

static Cell total(const Table *table, ItemId item)
{
    return cell_amount(table, loop_of(table, item)->total);
}

static Cell total_share(const Table *table, ItemId item)
{
    return cell_share(table, loop_of(table, item)->total);
}

static Cell vector_bits(const Table *table, ItemId item)
{
    return cell_number(source_loop_vector_bits(query_loops(table->query), loop_of(table, item)));
}

static Cell machine_bits(const Table *table, ItemId item)
{
    guint bits = query_loops(table->query)->machine_bits;
    return cell_number_if(bits > 0, bits);
}

static Cell vectors(const Table *table, ItemId item)
{
    return cell_text(((const Rows *)table->source)->widths->pdata[item]);
}

#define DEFINE_MIX_CELL(name, class)                                                               \
    static Cell name(const Table *table, ItemId item)                                              \
    {                                                                                              \
        return cell_number(loop_of(table, item)->mix[class]);                                      \
    }

DEFINE_MIX_CELL(vector_share, MIX_VECTOR)
DEFINE_MIX_CELL(scalar_share, MIX_SCALAR)
DEFINE_MIX_CELL(divide_share, MIX_DIVIDE)
DEFINE_MIX_CELL(memory_share, MIX_MEMORY)
DEFINE_MIX_CELL(branch_share, MIX_BRANCH)

static Cell instructions_per_cycle(const Table *table, ItemId item)
{
    return cell_number(counters_of(table, item)->instructions_per_cycle);
}

static Cell cache_misses(const Table *table, ItemId item)
{
    return cell_number(counters_of(table, item)->cache_misses);
}

static Cell misses_per_thousand(const Table *table, ItemId item)
{
    return cell_number(counters_of(table, item)->misses_per_thousand);
}

static Cell remark(const Table *table, ItemId item)
{
    return cell_text(
        diagnosis_remark(diagnosis_of(query_loops(table->query), loop_of(table, item))));
}

static const Column columns[] = {
    {"routine", N_("Routine"), CELL_TEXT, COLUMN_NAMES_ROW, cell_of_function_name},
    {"line", N_("Line"), CELL_SOURCE, COLUMN_HIDES_IF_EMPTY, source},
    {"address", N_("Address"), CELL_ADDRESS, COLUMN_HIDES_IF_EMPTY, address_without_line},
    {"nesting", N_("Depth"), CELL_COUNT, COLUMN_IS_MINOR, depth},
    {"self", N_("Self"), CELL_AMOUNT, COLUMN_IS_MINOR, self},
    {"self_share", N_("Self %"), CELL_SHARE, 0, self_share},
    {"total_share", N_("Total %"), CELL_SHARE, 0, total_share},
    {"vectors", N_("Vector bits"), CELL_WORD, 0, vectors},
    {"remark", N_("Remark"), CELL_WORD, COLUMN_HIDES_IF_EMPTY, remark},
    {"instructions_per_cycle", N_("IPC"), CELL_FACTOR, COLUMN_HIDES_IF_EMPTY,
     instructions_per_cycle},
    {"cache_misses", N_("Cache misses"), CELL_COUNT, COLUMN_HIDES_IF_EMPTY, cache_misses},
    {"misses_per_thousand", N_("Per 1,000 instr."), CELL_FACTOR, COLUMN_HIDES_IF_EMPTY,
     misses_per_thousand},
    {"vector_share", N_("Vector"), CELL_SHARE, COLUMN_IS_MINOR, vector_share},
    {"scalar_share", N_("Scalar"), CELL_SHARE, COLUMN_IS_MINOR, scalar_share},
    {"divide_share", N_("Divide"), CELL_SHARE, COLUMN_IS_MINOR, divide_share},
    {"memory_share", N_("Memory"), CELL_SHARE, COLUMN_IS_MINOR, memory_share},
    {0},
};

static const Column fields[] = {
    {"function", NULL, CELL_TEXT, 0, cell_of_function_name},
    {"file", NULL, CELL_TEXT, 0, source},
    {"line", NULL, CELL_IDENTIFIER, 0, line},
    {"address", NULL, CELL_ADDRESS, 0, address},
    {"depth", NULL, CELL_COUNT, 0, depth},
    {"self", NULL, CELL_AMOUNT, 0, self},
    {"total", NULL, CELL_AMOUNT, 0, total},
    {"vector_bits", NULL, CELL_COUNT, 0, vector_bits},
    {"machine_vector_bits", NULL, CELL_COUNT, 0, machine_bits},
    {"vector_share", NULL, CELL_SHARE, 0, vector_share},
    {"scalar_share", NULL, CELL_SHARE, 0, scalar_share},
    {"divide_share", NULL, CELL_SHARE, 0, divide_share},
    {"memory_share", NULL, CELL_SHARE, 0, memory_share},
    {"branch_share", NULL, CELL_SHARE, 0, branch_share},
    {"instructions_per_cycle", NULL, CELL_FACTOR, 0, instructions_per_cycle},
    {"cache_misses", NULL, CELL_COUNT, 0, cache_misses},
    {0},
};

static char *describe_width(const SourceLoops *loops, const SourceLoop *loop)
{
    guint bits = source_loop_vector_bits(loops, loop);
    if (bits == 0)
        return g_strdup(_("scalar"));
    if (loops->machine_bits == 0)
        return g_strdup_printf("%u", bits);
    /* Translators: the bits of a loop's vectors, and of the machine's. */
    return g_strdup_printf(_("%u of %u"), bits, loops->machine_bits);
}

static void free_rows(gpointer data)
{
    Rows *rows = data;
    g_free(rows->counters);
    g_ptr_array_unref(rows->widths);
    g_free(rows);
}

Table *loops_table_new(const Query *query)
{
    static const TableKind kind = {"loops", columns, function_of, .free_source = free_rows,
                                   .fields = fields};
    const SourceLoops *loops = query_loops(query);
    Rows rows = {loop_counters_of(query), g_ptr_array_new_with_free_func(g_free)};

    for (guint32 id = 0; id < loops->all->len; id++)
        g_ptr_array_add(rows.widths, describe_width(loops, source_loop_at(loops, id)));
    return table_new(&kind, query, g_memdup2(&rows, sizeof rows), g_array_copy(loops->by_cost));
}
