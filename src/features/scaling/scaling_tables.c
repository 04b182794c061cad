#include "features/scaling/scaling_tables.h"

#include "features/scaling/study.h"
#include "present/tables/cells.h"

/* Of the last run's elapsed time, for a routine to be listed. */
#define SMALLEST_LISTED_SHARE 0.002

static const Study *study_of(const Table *table)
{
    return table->query->profile->study;
}

static const StudyPoint *point_of(const Table *table, ItemId item)
{
    return study_point(study_of(table), item);
}

/* The JSON's list has every run, and the study's runs as its source. */
static const RunSummary *run_of(const Table *table, ItemId item)
{
    const GPtrArray *runs = table->source;
    return runs != NULL ? runs->pdata[item] : point_of(table, item)->median;
}

static Cell run_name(const Table *table, ItemId item)
{
    return cell_text(run_of(table, item)->name);
}

static Cell workers(const Table *table, ItemId item)
{
    return cell_number(run_of(table, item)->workers);
}

static Cell ranks(const Table *table, ItemId item)
{
    return cell_number_if(run_of(table, item)->ranks > 0, run_of(table, item)->ranks);
}

static Cell elapsed(const Table *table, ItemId item)
{
    return cell_number(run_of(table, item)->elapsed);
}

static Cell undisturbed(const Table *table, ItemId item)
{
    return cell_number(run_undisturbed_seconds(run_of(table, item)));
}

static Cell undisturbed_if_busy(const Table *table, ItemId item)
{
    return cell_number_if(study_of(table)->was_busy, undisturbed(table, item).number);
}

static Cell speedup(const Table *table, ItemId item)
{
    const RunSummary *run = run_of(table, item);
    return cell_number(study_speedup(study_of(table), run, run->elapsed));
}

static Cell ideal(const Table *table, ItemId item)
{
    return cell_number(study_ideal_speedup(study_of(table), run_of(table, item)));
}

static Cell efficiency(const Table *table, ItemId item)
{
    return cell_number(study_efficiency(study_of(table), run_of(table, item)));
}

static Cell serial_fraction(const Table *table, ItemId item)
{
    return cell_number(study_serial_fraction(study_of(table), run_of(table, item)));
}

static Cell if_repeated(const Table *table, ItemId item, double number)
{
    return cell_number_if(point_of(table, item)->run_count > 1, number);
}

static Cell run_count(const Table *table, ItemId item)
{
    return cell_number(point_of(table, item)->run_count);
}

static Cell shortest(const Table *table, ItemId item)
{
    return if_repeated(table, item, point_of(table, item)->shortest);
}

static Cell longest(const Table *table, ItemId item)
{
    return if_repeated(table, item, point_of(table, item)->longest);
}

static Cell least_speedup(const Table *table, ItemId item)
{
    const StudyPoint *point = point_of(table, item);
    return if_repeated(table, item, study_speedup(study_of(table), point->median, point->longest));
}

static Cell most_speedup(const Table *table, ItemId item)
{
    const StudyPoint *point = point_of(table, item);
    return if_repeated(table, item, study_speedup(study_of(table), point->median, point->shortest));
}

Table *scaling_points_table_new(const Query *query)
{
    static const Column columns[] = {
        {"workers", N_("Workers"), CELL_COUNT, 0, workers},
        {"ranks", N_("Ranks"), CELL_COUNT, COLUMN_HIDES_IF_EMPTY, ranks},
        {"runs", N_("Runs"), CELL_COUNT, 0, run_count},
        {"elapsed_seconds", N_("Elapsed"), CELL_SECONDS, 0, elapsed},
        {"elapsed_min", N_("Min"), CELL_SECONDS, COLUMN_HIDES_IF_EMPTY, shortest},
        {"elapsed_max", N_("Max"), CELL_SECONDS, COLUMN_HIDES_IF_EMPTY, longest},
        {"speedup", N_("Speed-up"), CELL_FACTOR, 0, speedup},
        {"speedup_min", N_("Min"), CELL_FACTOR, COLUMN_HIDES_IF_EMPTY, least_speedup},
        {"speedup_max", N_("Max"), CELL_FACTOR, COLUMN_HIDES_IF_EMPTY, most_speedup},
        {"ideal_speedup", N_("Ideal"), CELL_FACTOR, 0, ideal},
        {"efficiency", N_("Efficiency"), CELL_SHARE, 0, efficiency},
        {"seconds_with_a_cpu_each", N_("With a CPU each"), CELL_SECONDS,
         COLUMN_HIDES_IF_EMPTY | COLUMN_IS_LAST_FOR_SCRIPTS, undisturbed_if_busy},
        {"serial_fraction", N_("Serial fraction"), CELL_FACTOR, 0, serial_fraction},
        {"run", N_("Run"), CELL_TEXT, 0, run_name},
        {0},
    };
    static const TableKind kind = {"scaling", columns};
    return table_new(&kind, query, NULL, table_items_up_to(query->profile->study->points->len));
}

#define DEFINE_LOST_SHARE(name, part)                                                              \
    static Cell name(const Table *table, ItemId item)                                              \
    {                                                                                              \
        return cell_number(study_lost_share(study_of(table), run_of(table, item), part));          \
    }

DEFINE_LOST_SHARE(serial, PART_SERIAL)
DEFINE_LOST_SHARE(imbalance, PART_IMBALANCE)
DEFINE_LOST_SHARE(communication, PART_COMMUNICATION)
DEFINE_LOST_SHARE(computation, PART_COMPUTATION)
DEFINE_LOST_SHARE(waits, PART_WAITS)
DEFINE_LOST_SHARE(no_cpu, PART_NO_CPU)
DEFINE_LOST_SHARE(other, PART_OTHER)

Table *scaling_losses_table_new(const Query *query)
{
    static const Column columns[] = {
        {"workers", N_("Workers"), CELL_COUNT, 0, workers},
        {"ranks", N_("Ranks"), CELL_COUNT, COLUMN_HIDES_IF_EMPTY, ranks},
        {"efficiency", N_("Efficiency"), CELL_SHARE, 0, efficiency},
        {"serial_code", N_("Serial code"), CELL_SHARE, 0, serial},
        {"load_balance", N_("Load balance"), CELL_SHARE, 0, imbalance},
        {"communication", N_("Communication"), CELL_SHARE, 0, communication},
        {"computation", N_("More computation"), CELL_SHARE, 0, computation},
        {"io_and_sleep", N_("I/O and sleep"), CELL_SHARE, 0, waits},
        {"no_free_cpu", N_("No free CPU"), CELL_SHARE, 0, no_cpu},
        {"other", N_("Start-up, other"), CELL_SHARE, 0, other},
        {0},
    };
    static const TableKind kind = {"scaling-losses", columns};
    return table_new(&kind, query, NULL, table_items_up_to(query->profile->study->points->len));
}

Table *scaling_list_new(const Query *query)
{
    static const Column fields[] = {
        {"run", NULL, CELL_TEXT, 0, run_name},
        {"workers", NULL, CELL_COUNT, 0, workers},
        {"ranks", NULL, CELL_COUNT, 0, ranks},
        {"elapsed_seconds", NULL, CELL_SECONDS, 0, elapsed},
        {"speedup", NULL, CELL_FACTOR, 0, speedup},
        {"efficiency", NULL, CELL_SHARE, 0, efficiency},
        {"seconds_with_a_cpu_each", NULL, CELL_SECONDS, 0, undisturbed},
        {"serial_fraction", NULL, CELL_SHARE, 0, serial_fraction},
        {0},
    };
    static const TableKind kind = {"scaling", .fields = fields};
    const Study *study = query->profile->study;
    return study != NULL ? table_new(&kind, query, study->runs, table_items_up_to(study->runs->len))
                         : NULL;
}

/* Maps names to ids. A namesake with self cost is the likelier to be meant. */
static GHashTable *index_functions(const Query *query)
{
    GHashTable *ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (FunctionId id = 0; id < query->code->functions->len; id++)
        g_hash_table_insert(ids, (gpointer)code_function(query->code, id)->name,
                            GUINT_TO_POINTER(id));

    const Flat *flat = query_flat(query);
    for (guint i = flat->functions->len; i-- > 0;)
        g_hash_table_insert(ids, (gpointer)code_function(query->code, flat_function(flat, i))->name,
                            GUINT_TO_POINTER(flat_function(flat, i)));
    return ids;
}

static GHashTable *query_function_ids(const Query *query);
QUERY_DEFINE_CACHED(GHashTable *, query_function_ids, index_functions, g_hash_table_unref)

FunctionId scaling_find_function(const Query *query, const char *name)
{
    gpointer id = NULL;
    return g_hash_table_lookup_extended(query_function_ids(query), name, NULL, &id)
               ? GPOINTER_TO_UINT(id)
               : NO_ID;
}

static const Loss *loss_of(const Table *table, ItemId item)
{
    return &g_array_index((const GArray *)table->source, Loss, item);
}

static FunctionId function_of(const Table *table, ItemId item)
{
    return scaling_find_function(table->query, loss_of(table, item)->name);
}

static Cell loss_name(const Table *table, ItemId item)
{
    return cell_text(loss_of(table, item)->name);
}

static Cell lost(const Table *table, ItemId item)
{
    return cell_number(loss_of(table, item)->lost.self);
}

/* Of the largest run, by the same clock: regions are timed with their waits for a CPU. */
static double whole_seconds(const Study *study, const GArray *losses)
{
    return losses == study->regions ? study_last(study)->elapsed : study_last(study)->undisturbed;
}

static Cell lost_share(const Table *table, ItemId item)
{
    return cell_number(loss_of(table, item)->lost.self /
                       whole_seconds(study_of(table), table->source));
}

static Cell at_first(const Table *table, ItemId item)
{
    return cell_number(loss_of(table, item)->first.self);
}

static Cell at_last(const Table *table, ItemId item)
{
    return cell_number(loss_of(table, item)->last.self);
}

static Cell ideal_at_last(const Table *table, ItemId item)
{
    return cell_number(loss_of(table, item)->last.self - loss_of(table, item)->lost.self);
}

static Cell lost_with_callees(const Table *table, ItemId item)
{
    return cell_number(loss_of(table, item)->lost.total);
}

static Table *new_table_of_losses(const TableKind *kind, const Query *query, GArray *losses)
{
    double least = SMALLEST_LISTED_SHARE * whole_seconds(query->profile->study, losses);
    GArray *items = g_array_new(FALSE, FALSE, sizeof(ItemId));

    for (ItemId item = 0; item < losses->len; item++) {
        const Loss *loss = &g_array_index(losses, Loss, item);
        if (fmax(loss->last.self, loss->lost.total) >= least)
            g_array_append_val(items, item);
    }
    return table_new(kind, query, losses, items);
}

/* clang-format off */
#define LOSS_COLUMNS                                                                               \
    {"lost_seconds", N_("Lost"), CELL_SECONDS, COLUMN_IS_SIGNED, lost},                            \
    {"lost_share", N_("Lost %"), CELL_SHARE, COLUMN_IS_SIGNED, lost_share},                        \
    {"smallest_run_seconds", N_("Smallest run"), CELL_SECONDS, 0, at_first},                       \
    {"largest_run_seconds", N_("Largest run"), CELL_SECONDS, 0, at_last},                          \
    {"ideal_seconds", N_("Ideal"), CELL_SECONDS, 0, ideal_at_last}
/* clang-format on */

Table *scaling_routines_table_new(const Query *query)
{
    static const Column columns[] = {
        {"routine", N_("Routine"), CELL_TEXT, COLUMN_NAMES_ROW, loss_name},
        LOSS_COLUMNS,
        {"total_lost_seconds", N_("Lost with callees"), CELL_SECONDS, COLUMN_IS_SIGNED,
         lost_with_callees},
        {0},
    };
    static const TableKind kind = {"scaling-routines", columns, function_of};
    return new_table_of_losses(&kind, query, query->profile->study->routines);
}

Table *scaling_regions_table_new(const Query *query)
{
    static const Column columns[] = {
        {"region", N_("Region"), CELL_TEXT, COLUMN_NAMES_ROW, loss_name},
        LOSS_COLUMNS,
        {0},
    };
    static const TableKind kind = {"scaling-regions", columns, function_of};
    return new_table_of_losses(&kind, query, query->profile->study->regions);
}
