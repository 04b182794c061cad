#include "features/source/source.h"

#include "binary/disassembly.h"
#include "features/loops/loops.h"
#include "present/tables/cells.h"
#include "present/tables/spread_columns.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
    ModuleId module;
    GArray *instructions;
    IdMap *rows; /* By frame. */
    Cost *costs; /* By row. */
    LoopMarks *loops;
    GPtrArray *brackets; /* By row. */
} Routine;

static const Instruction *instruction_of(const Table *table, ItemId item)
{
    return &g_array_index(((const Routine *)table->source)->instructions, Instruction, item);
}

/* NO_ID if it was never sampled. */
static FrameId frame_in(const Code *code, const Routine *routine, ItemId item)
{
    return code_find_frame(code, routine->module,
                           g_array_index(routine->instructions, Instruction, item).address);
}

static FrameId frame_of(const Table *table, ItemId item)
{
    return frame_in(table->query->code, table->source, item);
}

static Cost cost_of(const Table *table, ItemId item)
{
    return ((const Routine *)table->source)->costs[item];
}

static Cell address(const Table *table, ItemId item)
{
    return cell_number((double)instruction_of(table, item)->address);
}

static Cell hits(const Table *table, ItemId item)
{
    return cell_number(cost_of(table, item).hits > 0 ? (double)cost_of(table, item).hits : NAN);
}

static Cell share(const Table *table, ItemId item)
{
    return cost_of(table, item).hits > 0 ? cell_share(table, cost_of(table, item))
                                         : cell_number(NAN);
}

static Cell text(const Table *table, ItemId item)
{
    return cell_text(instruction_of(table, item)->text);
}

static Cell source(const Table *table, ItemId item)
{
    return (Cell){instruction_of(table, item)->file, instruction_of(table, item)->line};
}

static Cell brackets(const Table *table, ItemId item)
{
    return cell_text(((const Routine *)table->source)->brackets->pdata[item]);
}

static Cell loop_label(const Table *table, ItemId item)
{
    return cell_text(loop_marks_label(((const Routine *)table->source)->loops,
                                      instruction_of(table, item)->address));
}

static const Column columns[] = {
    {"hits", N_("Hits"), CELL_COUNT, 0, hits},
    {"share", N_("Share"), CELL_SHARE, 0, share},
    SPREAD_COLUMNS(CELL_AMOUNT),
    {"address", N_("Address"), CELL_ADDRESS, 0, address},
    {"loops", N_("Loop"), CELL_CODE, COLUMN_HIDES_IF_EMPTY | COLUMN_IS_LAST_FOR_SCRIPTS, brackets},
    {"instruction", N_("Instruction"), CELL_CODE, COLUMN_NAMES_ROW, text},
    {"line", N_("Line"), CELL_SOURCE, COLUMN_HIDES_IF_EMPTY, source},
    {"loop_remark", N_("Remark"), CELL_TEXT, COLUMN_HIDES_IF_EMPTY | COLUMN_IS_LAST_FOR_SCRIPTS,
     loop_label},
    {0},
};

static void free_routine(gpointer data)
{
    Routine *routine = data;
    g_array_unref(routine->instructions);
    id_map_free(routine->rows);
    g_free(routine->costs);
    loop_marks_free(routine->loops);
    g_ptr_array_unref(routine->brackets);
    g_free(routine);
}

static gboolean is_in(const Code *code, FrameId frame, const Site *wanted)
{
    for (guint depth = 0; depth < code_site_count(code, frame); depth++) {
        const Site *site = code_site(code, frame, depth);
        if (wanted->file != NULL ? site_equals(site, wanted) : site->function == wanted->function)
            return TRUE;
    }
    return FALSE;
}

FrameId disassembly_find_frame(const Query *query, const Site *site)
{
    const Cost *costs = query_costs(query)->by_frame;
    FrameId best = NO_ID;
    if (!query_has_samples(query) || !metric_has_lines(query->metric) ||
        code_is_marker(query->code, site->function))
        return NO_ID;

    for (FrameId id = 0; id < query->code->frames->len; id++) {
        if ((best == NO_ID || costs[id].weight > costs[best].weight) &&
            is_in(query->code, id, site))
            best = id;
    }
    return best != NO_ID && code_frame(query->code, best)->address != 0 ? best : NO_ID;
}

static guint32 row_of_stack(const Query *query, StackId stack, gconstpointer rows)
{
    return id_map_get(rows, code_stack(query->code, stack)->frame);
}

/* A row has all the samples within its bytes, which are many where they were not decoded. */
static void add_costs(const Query *query, Routine *routine)
{
    routine->rows = id_map_new();
    routine->costs = g_new0(Cost, routine->instructions->len);

    for (ItemId item = 0; item < routine->instructions->len; item++) {
        const Instruction *instruction = &g_array_index(routine->instructions, Instruction, item);
        for (guint offset = 0; offset < instruction->size; offset++) {
            FrameId frame =
                code_find_frame(query->code, routine->module, instruction->address + offset);
            if (frame != NO_ID) {
                id_map_set(routine->rows, frame, item);
                cost_add(&routine->costs[item], query_costs(query)->by_frame[frame]);
            }
        }
    }
}

static void add_loops(const Query *query, FrameId frame, Routine *routine)
{
    routine->loops = loop_marks_of_routine(query, frame);
    routine->brackets = g_ptr_array_new_with_free_func(g_free);

    for (ItemId item = 0; item < routine->instructions->len; item++) {
        const Instruction *instruction = &g_array_index(routine->instructions, Instruction, item);
        g_ptr_array_add(routine->brackets,
                        loop_marks_brackets(routine->loops, instruction->address,
                                            instruction->address + instruction->size));
    }
}

Table *disassembly_table_new(const Query *query, FrameId frame, GError **error)
{
    static const TableKind kind = {
        .name = "disassembly", .columns = columns, .free_source = free_routine};
    const Frame *place = code_frame(query->code, frame);
    Routine routine = {place->module,
                       disassemble(code_module(query->code, place->module), place->routine, error)};

    if (routine.instructions == NULL)
        return NULL;

    add_costs(query, &routine);
    add_loops(query, frame, &routine);
    ItemMap map = {routine.instructions->len, row_of_stack, routine.rows};
    return table_new_over_ranks(&kind, query, g_memdup2(&routine, sizeof routine),
                                table_items_up_to(routine.instructions->len),
                                spread_sparse_rows(query, &map));
}

/* The frame of a call is somewhere inside its instruction. */
ItemId disassembly_table_find(const Table *table, FrameId frame)
{
    const Routine *routine = table->source;
    const Frame *place = code_frame(table->query->code, frame);
    if (place->module != routine->module || routine->instructions->len == 0 ||
        place->routine.start != instruction_of(table, 0)->address)
        return NO_ID;

    ItemId item = 0;
    while (item + 1 < routine->instructions->len &&
           instruction_of(table, item + 1)->address <= place->address)
        item++;
    return item;
}

guint disassembly_table_line_in(const Table *table, ItemId item, const char *file)
{
    const Code *code = table->query->code;
    const Instruction *instruction = instruction_of(table, item);
    FrameId frame = frame_of(table, item);

    for (guint i = 0; frame != NO_ID && i < code_site_count(code, frame); i++) {
        if (code_site(code, frame, i)->file == file)
            return code_site(code, frame, i)->line;
    }
    return instruction->file != NULL &&
                   strcmp(text_base_name(instruction->file), text_base_name(file)) == 0
               ? instruction->line
               : 0;
}

void disassembly_table_narrow(Table *table, ItemId item, guint row_count)
{
    GArray *items = table->all_items;
    if (items->len <= row_count)
        return;

    guint first = MIN(item - MIN(item, row_count / 2), items->len - row_count);
    g_array_remove_range(items, 0, first);
    g_array_set_size(items, row_count);
    table_refresh(table);
}
