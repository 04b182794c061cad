#include "features/waiting/waiting.h"

#include "binary/demangle.h"
#include "model/order.h"

#include <glib/gi18n.h>

enum {
    LONGEST_DEMANGLED_SYMBOL = 1024, /* Longer ones need more stack than every thread has. */
};

typedef struct {
    Waiting waiting;
    GHashTable *lock_names; /* By symbol. */
} Result;

/* What the waits of one sum share. */
typedef struct {
    WaitReason reason;
    gboolean is_idle;
    const char *name;
    Site waiter;
} Key;

/* Sums with an index by their keys. */
typedef struct {
    GArray *sums;
    GHashTable *indexes;
} Sums;

typedef struct {
    const Query *query;
    GHashTable *lock_names;
    Sums rows;
    GPtrArray *last_threads; /* By row. */
    guint32 *row_of_stack;   /* For those that ran or were ready, of which there can be millions. */
    GHashTable *sites;       /* By recorded stack, since finding one is slow. */
} Summing;

static guint hash_key(gconstpointer data)
{
    const Key *key = data;
    return (site_hash(&key->waiter) * 31 + g_direct_hash(key->name)) * 31 + key->reason;
}

static gboolean equal_keys(gconstpointer first, gconstpointer second)
{
    const Key *a = first;
    const Key *b = second;
    return a->reason == b->reason && a->is_idle == b->is_idle && a->name == b->name &&
           site_equals(&a->waiter, &b->waiter);
}

static void clear_sum(gpointer data)
{
    WaitSum *sum = data;
    g_array_unref(sum->waiters);
    g_array_unref(sum->holders);
}

static Sums sums_new(void)
{
    Sums sums = {g_array_new(FALSE, FALSE, sizeof(WaitSum)),
                 g_hash_table_new_full(hash_key, equal_keys, g_free, NULL)};
    g_array_set_clear_func(sums.sums, clear_sum);
    return sums;
}

static guint find_sum(const Sums *sums, Key key)
{
    gpointer index = NULL;
    if (g_hash_table_lookup_extended(sums->indexes, &key, NULL, &index))
        return GPOINTER_TO_UINT(index);

    WaitSum sum = {key.reason,
                   key.is_idle,
                   .name = key.name,
                   .waiter = key.waiter,
                   .waiters = site_shares_new(),
                   .holders = site_shares_new()};
    g_hash_table_insert(sums->indexes, g_memdup2(&key, sizeof key),
                        GUINT_TO_POINTER(sums->sums->len));
    g_array_append_val(sums->sums, sum);
    return sums->sums->len - 1;
}

static int compare_sums(gconstpointer first, gconstpointer second)
{
    const WaitSum *a = first;
    const WaitSum *b = second;
    return a->is_idle != b->is_idle ? ORDER_ASCENDING(a->is_idle, b->is_idle)
                                    : ORDER_DESCENDING(a->seconds, b->seconds);
}

static GArray *finish_sums(Sums sums)
{
    for (guint i = 0; i < sums.sums->len; i++) {
        WaitSum *sum = &g_array_index(sums.sums, WaitSum, i);
        sum->holder = site_shares_leader(sum->holders);
        if (sum->waiters->len > 0)
            sum->waiter = site_shares_leader(sum->waiters);
    }
    g_array_sort(sums.sums, compare_sums);
    g_hash_table_unref(sums.indexes);
    return sums.sums;
}

static Site calling_site(const Summing *summing, StackId recorded)
{
    gpointer key = GUINT_TO_POINTER(recorded);
    const Site *site = NULL;
    if (!g_hash_table_lookup_extended(summing->sites, key, NULL, (gpointer *)&site)) {
        site = budget_calling_site(summing->query, recorded);
        g_hash_table_insert(summing->sites, key, (gpointer)site);
    }
    return site != NULL ? *site : (Site){NO_ID};
}

static const char *name_mpi_call(const Code *code, StackId stack)
{
    const char *name = NULL;
    for (; stack != NO_ID; stack = code_stack(code, stack)->parent) {
        const Site *site = code_outermost_site(code, code_stack(code, stack)->frame);
        if (code_site_category(code, site) == CATEGORY_MPI)
            name = code_function(code, site->function)->name;
    }
    return name;
}

static const char *name_openmp_wait(const Code *code, StackId stack)
{
    Marker marker = code_marker_at(code, code_stack(code, stack)->frame);
    return marker_name(marker_is_wait(marker) ? marker : MARKER_RUNTIME);
}

static const char *name_of_symbol(GHashTable *names, const char *symbol)
{
    if (symbol == NULL || strlen(symbol) > LONGEST_DEMANGLED_SYMBOL)
        return symbol;
    if (!g_hash_table_contains(names, symbol))
        g_hash_table_insert(names, (gpointer)symbol, demangle(symbol, FALSE));
    return g_hash_table_lookup(names, symbol);
}

static const char *name_of(const Summing *summing, const TimeUse *use)
{
    const Query *query = summing->query;
    const char *recorded = use->wait != NULL ? use->wait->name : NULL;

    switch (use->reason) {
    case WAIT_MPI: {
        const char *shown = name_mpi_call(query->code, query->shown_stacks[use->stack]);
        return shown != NULL ? shown : name_mpi_call(query->profile->code, use->stack);
    }
    case WAIT_OPENMP:
        return name_openmp_wait(query->profile->code, use->stack);
    case WAIT_LOCK:
    case WAIT_CONDITION:
    case WAIT_BARRIER:
        return name_of_symbol(summing->lock_names, recorded);
    default:
        return recorded;
    }
}

static guint find_row(Summing *summing, const TimeUse *use)
{
    gboolean goes_by_stack = use->wait == NULL && !use->is_idle && use->stack != NO_ID;
    if (goes_by_stack && summing->row_of_stack[use->stack] != NO_ID)
        return summing->row_of_stack[use->stack];

    /* Where a thread loses its CPU is mere chance. */
    Site waiter = use->reason != WAIT_NO_CPU ? calling_site(summing, use->stack) : (Site){NO_ID};
    guint row =
        find_sum(&summing->rows, (Key){use->reason, use->is_idle, name_of(summing, use), waiter});
    if (goes_by_stack)
        summing->row_of_stack[use->stack] = row;
    return row;
}

static void add_use(const TimeUse *use, gpointer data)
{
    Summing *summing = data;
    if (use->reason == NOT_A_WAIT)
        return;

    guint index = find_row(summing, use);
    WaitSum *row = &g_array_index(summing->rows.sums, WaitSum, index);
    row->seconds += use->seconds;
    row->seconds_for_name += use->seconds;
    if (use->reason == WAIT_LOCK && use->wait != NULL)
        site_shares_add(row->holders, calling_site(summing, use->wait->holder), use->seconds);

    if (index == summing->last_threads->len)
        g_ptr_array_add(summing->last_threads, NULL);
    row->thread_count += summing->last_threads->pdata[index] != use->thread;
    summing->last_threads->pdata[index] = (gpointer)use->thread;
}

/* The rows come with the longest first. */
static void add_row(const Sums *sums, Key key, const WaitSum *row)
{
    guint index = find_sum(sums, key);
    WaitSum *sum = &g_array_index(sums->sums, WaitSum, index);

    if (sum->seconds == 0)
        sum->name = row->name;
    sum->seconds += row->seconds;
    sum->seconds_for_name += row->name == sum->name ? row->seconds : 0;
    site_shares_add(sum->waiters, row->waiter, row->seconds);
    site_shares_add_all(sum->holders, row->holders);
}

static void gather_rows(Waiting *waiting)
{
    Sums places = sums_new();
    Sums locks = sums_new();

    for (guint i = 0; i < waiting->rows->len && !wait_sum_at(waiting->rows, i)->is_idle; i++) {
        const WaitSum *row = wait_sum_at(waiting->rows, i);
        Key place = {row->reason, .waiter = row->waiter};
        add_row(&places, place, row);
        if (row->reason == WAIT_LOCK)
            add_row(&locks, row->name != NULL ? (Key){WAIT_LOCK, FALSE, row->name, {NO_ID}} : place,
                    row);
    }
    waiting->places = finish_sums(places);
    waiting->locks = finish_sums(locks);
}

static Waiting *waiting_new(const Query *query)
{
    guint stack_count = query->profile->code->stacks->len;
    g_autoptr(GPtrArray) last_threads = g_ptr_array_new();
    g_autoptr(GHashTable) sites = g_hash_table_new(NULL, NULL);
    g_autofree guint32 *row_of_stack = g_new(guint32, stack_count + 1);
    for (StackId id = 0; id < stack_count; id++)
        row_of_stack[id] = NO_ID;

    Result *result = g_new(Result, 1);
    result->lock_names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Summing summing = {query, result->lock_names, sums_new(), last_threads, row_of_stack, sites};
    budget_visit_coarsely(query, add_use, &summing);

    result->waiting.rows = finish_sums(summing.rows);
    gather_rows(&result->waiting);
    return &result->waiting;
}

static void waiting_free(Waiting *waiting)
{
    g_array_unref(waiting->rows);
    g_array_unref(waiting->places);
    g_array_unref(waiting->locks);
    g_hash_table_unref(((Result *)waiting)->lock_names);
    g_free(waiting);
}

QUERY_DEFINE_CACHED(const Waiting *, query_waiting, waiting_new, waiting_free)

char *waiting_describe_cost(const Query *query, double seconds)
{
    double total = query_budget(query)->total;
    g_autofree char *amount = unit_format(UNIT_SECONDS, seconds);
    g_autofree char *share = unit_format(UNIT_SHARE, total > 0 ? seconds / total : 0);
    return g_strdup_printf(_("%s (%s of the time)"), amount, share);
}
