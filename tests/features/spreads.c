/* A table's mean, least and most over the ranks are those of the same table for each rank alone. */

#include "config.h"
#include "features/blocks/blocks_table.h"
#include "features/hotspots/instructions_table.h"
#include "features/io/files_table.h"
#include "features/job/commands_table.h"
#include "features/openmp/regions_table.h"
#include "features/source/groups_table.h"
#include "features/source/listing_table.h"
#include "features/source/neighbours_table.h"
#include "features/source/source.h"
#include "features/tree/calls_table.h"
#include "features/tree/tree_table.h"
#include "load/load.h"
#include "present/tables/cells.h"
#include "support/harness.h"
#include "support/made_up.h"

#include <math.h>

enum {
    RANK_COUNT = 3,
    STACKS_PER_PROCESS = 30,
    DEEPEST_STACK = 5,
    NEVER_OPEN = 2,
};

typedef Table *(*MakeTable)(const Query *query);

static void add_samples(Profile *profile, Process *process, GRand *random)
{
    for (int i = 0; i < STACKS_PER_PROCESS; i++) {
        g_autoptr(GString) stack = g_string_new("main");
        for (int depth = g_rand_int_range(random, 1, DEEPEST_STACK); depth > 0; depth--)
            g_string_append_printf(stack, ";%c", g_rand_int_range(random, 'a', 'e'));
        made_up_samples(profile, process, stack->str, g_rand_int_range(random, 1, 100), 1);
    }
}

/* Each process lacks one of the blocks and files, and some lack the region. */
static void add_tallies(Process *process, GRand *random)
{
    static const char *const names[] = {"/one", "/two", "/three"};
    process->files = file_uses_new();

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        BlockTally block = {1, names[i], .count = 1, .seconds = g_rand_double(random)};
        if (i == process->key.pid % G_N_ELEMENTS(names))
            continue;
        g_array_append_val(process->blocks, block);
        file_uses_add(process->files, &(FileUse){names[i], .writing = {1, 1, block.seconds}});
    }

    RegionTally region = {.time = 1, .entries = 1, .seconds = g_rand_double(random)};
    Reading reading = {.time = 1, .values[GAUGE_USER_TIME] = g_rand_double(random)};
    if (process->key.pid < RANK_COUNT)
        g_array_append_val(process->regions, region);
    g_array_append_val(process->readings, reading);
}

/* A launcher, the ranks, and a child of rank 0. */
static Profile *make_job(void)
{
    static const int ranks[] = {NO_RANK, 0, 1, 2, 0};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Profile *profile = made_up_profile();

    for (guint32 pid = 0; pid < G_N_ELEMENTS(ranks); pid++) {
        Process *process = made_up_process(profile, pid);
        process->rank = ranks[pid];
        add_samples(profile, process, random);
        add_tallies(process, random);
    }
    profile_finish(profile);
    return profile;
}

static Query *analyse(const Profile *profile, int rank)
{
    g_autoptr(Filter) filter = filter_new();
    if (rank != NO_RANK)
        g_array_append_vals(filter->ranks, &(NumberRange){rank, rank}, 1);
    return query_new(profile, filter, NULL);
}

static guint column_index(const Table *table, const char *key)
{
    for (guint i = 0; i < table->columns->len; i++) {
        if (strcmp(table_column(table, i)->key, key) == 0)
            return i;
    }
    g_error("there is no column %s", key);
}

static double number_at(const Table *table, guint row, const char *key)
{
    const Column *column = table_column(table, column_index(table, key));
    double number = column->cell(table, table_item(table, row)).number;
    double whole = query_amount(table->query, query_total(table->query));
    return column->kind == CELL_SHARE ? number * whole : number;
}

/* What tells a row from the others, with the same of the rows that it is indented under. */
static char *identify(const Table *table, guint row)
{
    GString *identity = g_string_new(NULL);
    guint depth = G_MAXUINT;

    for (guint above = row + 1; above-- > 0 && depth > 0;) {
        ItemId item = table_item(table, above);
        if (table_depth(table, item) >= depth)
            continue;

        depth = table_depth(table, item);
        for (guint i = 0; i < table->columns->len; i++) {
            const Column *column = table_column(table, i);
            Cell cell = column->cell(table, item);
            if (column->flags & COLUMN_NAMES_ROW || strcmp(column->key, "caller") == 0)
                g_string_append_printf(identity, "%s;", cell.text);
            if (column->kind == CELL_ADDRESS || column->kind == CELL_IDENTIFIER)
                g_string_append_printf(identity, "%f;", cell.number);
        }
    }
    return g_string_free(identity, FALSE);
}

static double amount_of(const Table *table, const char *identity, const char *key)
{
    for (guint row = 0; row < table->items->len; row++) {
        g_autofree char *found = identify(table, row);
        if (strcmp(found, identity) == 0)
            return fmax(number_at(table, row, key), 0);
    }
    return 0;
}

static void check_row(const Table *table, guint row, const GPtrArray *of_ranks, const char *key)
{
    g_autofree char *identity = identify(table, row);
    Spread expected = {0, INFINITY, 0};

    for (guint rank = 0; rank < of_ranks->len; rank++) {
        double amount = amount_of(of_ranks->pdata[rank], identity, key);
        expected.mean += amount / of_ranks->len;
        expected.least = fmin(expected.least, amount);
        expected.most = fmax(expected.most, amount);
    }
    assert_near(fmax(number_at(table, row, "rank_mean"), 0), expected.mean, 1e-9);
    assert_near(fmax(number_at(table, row, "rank_min"), 0), expected.least, 1e-9);
    assert_near(fmax(number_at(table, row, "rank_max"), 0), expected.most, 1e-9);
}

static void check_table(const Profile *profile, MakeTable make, const char *key)
{
    g_autoptr(GPtrArray) analyses = g_ptr_array_new_with_free_func((GDestroyNotify)query_free);
    g_autoptr(GPtrArray) of_ranks = g_ptr_array_new_with_free_func((GDestroyNotify)table_free);
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        g_ptr_array_add(analyses, analyse(profile, rank));
        g_ptr_array_add(of_ranks, make(analyses->pdata[rank]));
    }

    g_autoptr(Query) whole = analyse(profile, NO_RANK);
    g_autoptr(Table) table = make(whole);
    double most = 0;
    for (guint row = 0; row < table->items->len; row++) {
        check_row(table, row, of_ranks, key);
        most = fmax(most, number_at(table, row, "rank_max"));
    }
    g_assert_cmpfloat(most, >, 0);
}

static Table *make_top_down(const Query *query)
{
    return tree_table_new(query, TREE_TOP_DOWN, 0);
}

/* Opened row by row, as in the window, since its nodes are made only then. */
static Table *make_bottom_up(const Query *query)
{
    Table *table = tree_table_new(query, TREE_BOTTOM_UP, NEVER_OPEN);
    for (guint row = 0; row < table->items->len; row++)
        table->kind->set_open(table, table_item(table, row), TRUE);
    return table;
}

static Table *make_routines(const Query *query)
{
    return groups_table_new(query, GROUP_ROUTINE);
}

static Table *make_lines(const Query *query)
{
    return groups_table_new(query, GROUP_LINE);
}

static Table *make_source_files(const Query *query)
{
    return groups_table_new(query, GROUP_FILE);
}

static Table *make_modules(const Query *query)
{
    return groups_table_new(query, GROUP_MODULE);
}

static Table *make_callers(const Query *query)
{
    return neighbours_table_new(query, groups_find_routine(query, "b"), NEIGHBOURS_CALLERS);
}

static Table *make_callees(const Query *query)
{
    return neighbours_table_new(query, groups_find_routine(query, "b"), NEIGHBOURS_CALLEES);
}

static Table *make_calls(const Query *query)
{
    return calls_table_new(query, 0);
}

static Site site_of_heavy(const Query *query)
{
    FunctionId heavy = groups_find_routine(query, "heavy");
    return (Site){heavy, code_function(query->code, heavy)->file};
}

static Table *make_listing(const Query *query)
{
    Site site = site_of_heavy(query);
    const SourceFile *source = sources_read(query->profile->sources, site.file);
    return listing_table_new(query, &site, source, G_MAXUINT);
}

#ifdef HAVE_ZYDIS
static Table *make_disassembly(const Query *query)
{
    Site site = {site_of_heavy(query).function};
    return disassembly_table_new(query, disassembly_find_frame(query, &site), NULL);
}
#endif

static Table *make_instructions_table(const Query *query)
{
    return instructions_table_new(query, NO_ID);
}

static void test_sums_of_samples(void)
{
    g_autoptr(Profile) profile = make_job();
    check_table(profile, make_routines, "self");
    check_table(profile, make_lines, "self");
    check_table(profile, make_source_files, "self");
    check_table(profile, make_modules, "self");
    check_table(profile, make_instructions_table, "share");
    check_table(profile, make_top_down, "total");
    check_table(profile, make_bottom_up, "self");
    check_table(profile, make_callers, "total");
    check_table(profile, make_callees, "total");
    check_table(profile, make_calls, "total");
}

static void test_sums_of_tallies(void)
{
    g_autoptr(Profile) profile = make_job();
    check_table(profile, blocks_table_new, "seconds");
    check_table(profile, files_table_new, "seconds");
    check_table(profile, regions_table_new, "elapsed");
    check_table(profile, commands_table_new, "user");
}

static void test_code_of_a_real_program(void)
{
    shell_ok("for rank in 0 1 2; do SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_PROCID=$rank"
             " vmon -o run shares 0.$((2 + rank)) & done; wait");
    g_autoptr(Profile) profile = load_profile((const char *[]){"run", NULL}, NULL, NULL);
    check_table(profile, make_listing, "self_share");
#ifdef HAVE_ZYDIS
    check_table(profile, make_disassembly, "share");
#endif
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/spreads/samples", test_sums_of_samples);
    test_add("/spreads/tallies", test_sums_of_tallies);
    test_add("/spreads/real-code", test_code_of_a_real_program);
    return g_test_run();
}
