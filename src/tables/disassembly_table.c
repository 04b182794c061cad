#include "tables/disassembly_table.h"

#include "symbols/disassembly.h"
#include "tables/cells.h"
#include "tables/spread_columns.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
    ModuleId module;
    GArray *instructions;
    IdMap *rows; /* By location. */
    Cost *costs; /* By row. */
} Routine;

static const Instruction *instruction_of(const Table *table, ItemId item)
{
    return &g_array_index(((const Routine *)table->source)->instructions, Instruction, item);
}

/* NO_ID if it was never sampled. */
static LocationId location_in(const Code *code, const Routine *routine, ItemId item)
{
    return code_find_location(code, routine->module,
                              g_array_index(routine->instructions, Instruction, item).address);
}

static LocationId location_of(const Table *table, ItemId item)
{
    return location_in(table->analysis->code, table->source, item);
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

static const Column columns[] = {
    {"hits", N_("Hits"), CELL_COUNT, 0, hits},
    {"share", N_("Share"), CELL_SHARE, 0, share},
    SPREAD_COLUMNS(CELL_AMOUNT),
    {"address", N_("Address"), CELL_ADDRESS, 0, address},
    {"instruction", N_("Instruction"), CELL_CODE, COLUMN_NAMES_ROW, text},
    {"line", N_("Line"), CELL_SOURCE, COLUMN_HIDES_IF_EMPTY, source},
    {0},
};

static void free_routine(gpointer data)
{
    Routine *routine = data;
    g_array_unref(routine->instructions);
    id_map_free(routine->rows);
    g_free(routine->costs);
    g_free(routine);
}

static gboolean is_in(const Code *code, LocationId location, const Site *wanted)
{
    for (guint depth = 0; depth < code_location(code, location)->site_count; depth++) {
        const Site *site = code_site(code, location, depth);
        if (wanted->file != NULL ? site_equals(site, wanted) : site->function == wanted->function)
            return TRUE;
    }
    return FALSE;
}

LocationId disassembly_find_location(const Analysis *analysis, const Site *site)
{
    const Cost *costs = analysis->costs->by_location;
    LocationId best = NO_ID;
    if (!analysis_has_addresses(analysis) || code_is_marker(analysis->code, site->function))
        return NO_ID;

    for (LocationId id = 0; id < analysis->code->locations->len; id++) {
        if ((best == NO_ID || costs[id].weight > costs[best].weight) &&
            is_in(analysis->code, id, site))
            best = id;
    }
    return best != NO_ID && code_location(analysis->code, best)->address != 0 ? best : NO_ID;
}

static guint32 row_of_stack(const Analysis *analysis, StackId stack, gconstpointer rows)
{
    return id_map_get(rows, code_stack(analysis->code, stack)->location);
}

/* A row has all the samples within its bytes, which are many where they were not decoded. */
static void add_costs(const Analysis *analysis, Routine *routine)
{
    routine->rows = id_map_new();
    routine->costs = g_new0(Cost, routine->instructions->len);

    for (ItemId item = 0; item < routine->instructions->len; item++) {
        const Instruction *instruction = &g_array_index(routine->instructions, Instruction, item);
        for (guint offset = 0; offset < instruction->size; offset++) {
            LocationId location =
                code_find_location(analysis->code, routine->module, instruction->address + offset);
            if (location != NO_ID) {
                id_map_set(routine->rows, location, item);
                cost_add(&routine->costs[item], analysis->costs->by_location[location]);
            }
        }
    }
}

Table *disassembly_table_new(const Analysis *analysis, LocationId location, GError **error)
{
    static const TableKind kind = {
        .name = "disassembly", .columns = columns, .free_source = free_routine};
    const Location *place = code_location(analysis->code, location);
    Routine routine = {place->module, disassemble(code_module(analysis->code, place->module),
                                                  place->routine, error)};

    if (routine.instructions == NULL)
        return NULL;

    add_costs(analysis, &routine);
    ItemMap map = {routine.instructions->len, row_of_stack, routine.rows};
    return table_new_over_ranks(&kind, analysis, g_memdup2(&routine, sizeof routine),
                                table_items_up_to(routine.instructions->len),
                                spread_sparse_rows(analysis, &map));
}

/* The location of a call is somewhere inside its instruction. */
ItemId disassembly_table_find(const Table *table, LocationId location)
{
    const Routine *routine = table->source;
    const Location *place = code_location(table->analysis->code, location);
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
    const Code *code = table->analysis->code;
    const Instruction *instruction = instruction_of(table, item);
    LocationId location = location_of(table, item);

    for (guint i = 0; location != NO_ID && i < code_location(code, location)->site_count; i++) {
        if (code_site(code, location, i)->file == file)
            return code_site(code, location, i)->line;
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
