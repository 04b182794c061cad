#include "features/loops/source_loops.h"

#include "model/order.h"

enum {
    SMALLEST_SCALABLE_VECTOR = 128,
};

typedef struct {
    const Query *query;
    const Loops *machine;
    SourceLoops *loops;
    GPtrArray *weights; /* For each routine, the self weight of each machine loop. */
} Builder;

static SourceLoop *loop_at(const Builder *builder, guint32 index)
{
    return &g_array_index(builder->loops->all, SourceLoop, index);
}

static ScopeId outside_library_headers(const Code *code, ScopeId innermost)
{
    for (ScopeId id = innermost; id != NO_ID; id = code_scope(code, id)->parent) {
        if (code_site_category(code, &code_scope(code, id)->site) != CATEGORY_LANGUAGE)
            return id;
    }
    return innermost;
}

static SourceLoop describe(const Code *code, const RoutineLoops *routine, const MachineLoop *loop)
{
    const Site *written = &code_scope(code, loop->scope)->site;
    ScopeId shown = outside_library_headers(code, loop->scope);
    Site site = code_scope(code, shown)->site;

    return (SourceLoop){
        .site = site,
        .last_line = shown == loop->scope ? MAX(loop->last_line, site.line) : site.line,
        .is_in_library_header = code_site_category(code, written) == CATEGORY_LANGUAGE,
        .is_in_openmp_body = code_function(code, site.function)->owner != NULL,
        .parent = NO_ID,
        .routine = routine,
        .hottest = loop,
    };
}

/* Without a line, nothing shows that two loops are versions of one. */
static guint32 add_version(Builder *builder, GHashTable *by_site, const SourceLoop *version)
{
    gpointer known = NULL;
    if (version->site.file != NULL &&
        g_hash_table_lookup_extended(by_site, &version->site, NULL, &known)) {
        SourceLoop *loop = loop_at(builder, GPOINTER_TO_UINT(known));
        loop->last_line = MAX(loop->last_line, version->last_line);
        return GPOINTER_TO_UINT(known);
    }

    g_array_append_vals(builder->loops->all, version, 1);
    g_hash_table_insert(by_site, g_memdup2(&version->site, sizeof(Site)),
                        GUINT_TO_POINTER(builder->loops->all->len - 1));
    return builder->loops->all->len - 1;
}

static void merge_versions(Builder *builder)
{
    g_autoptr(GHashTable) by_site = g_hash_table_new_full(site_hash, site_equal_keys, g_free, NULL);

    for (guint position = 0; position < builder->machine->routines->len; position++) {
        const RoutineLoops *routine = loops_routine(builder->machine, position);
        guint32 *ids = g_new(guint32, routine->loops->len);
        g_ptr_array_add(builder->loops->of_machine_loop, ids);
        g_ptr_array_add(builder->weights, g_new0(guint64, routine->loops->len));

        for (guint32 index = 0; index < routine->loops->len; index++) {
            SourceLoop version =
                describe(builder->query->code, routine, routine_loop(routine, index));
            ids[index] = add_version(builder, by_site, &version);
        }
    }
}

static gboolean is_on_lines_of(const Code *code, FrameId frame, const SourceLoop *loop)
{
    for (ScopeId id = code_frame(code, frame)->scope; id != NO_ID;
         id = code_scope(code, id)->parent) {
        const Site *site = &code_scope(code, id)->site;
        if (site->function == loop->site.function && site->file == loop->site.file)
            return site->file != NULL && site->line >= loop->site.line &&
                   site->line <= loop->last_line;
    }
    return FALSE;
}

/* A remainder that was unrolled whole lies beside its loop, and only its line tells. */
static guint32 find_by_line(const Builder *builder, guint32 position, guint32 around, FrameId frame)
{
    const RoutineLoops *routine = loops_routine(builder->machine, position);

    for (guint32 index = 0; index < routine->loops->len; index++) {
        if (routine_loop(routine, index)->parent == around &&
            is_on_lines_of(builder->query->code, frame,
                           loop_at(builder, source_loop_of(builder->loops, position, index))))
            return index;
    }
    return around;
}

/* Returns the machine loop that the frame counts for, or NO_ID. */
static guint32 add_frame(Builder *builder, guint32 position, FrameId frame)
{
    const LoopSpan *span =
        routine_loops_find_span(loops_routine(builder->machine, position),
                                code_frame(builder->query->code, frame)->address);
    guint32 index = find_by_line(builder, position, span != NULL ? span->loop : NO_ID, frame);
    if (index == NO_ID)
        return NO_ID;

    Cost cost = query_costs(builder->query)->by_frame[frame];
    guint32 id = source_loop_of(builder->loops, position, index);
    builder->loops->of_frame[frame] = id;
    cost_add(&loop_at(builder, id)->self, cost);

    if (span != NULL && span->loop == index) {
        ((guint64 *)builder->weights->pdata[position])[index] += cost.weight;
        if (span->shows_divide)
            cost_add(&loop_at(builder, id)->at_divides, cost);
    } else {
        cost_add(&loop_at(builder, id)->beside, cost);
    }
    return index;
}

/* By frame: the loops around it, as a list of their indexes. */
static GSList **place_frames(Builder *builder)
{
    const Code *code = builder->query->code;
    GSList **around = g_new0(GSList *, code->frames->len);

    for (FrameId frame = 0; frame < code->frames->len; frame++) {
        guint32 position = loops_find_routine(builder->machine, code_frame(code, frame));
        builder->loops->of_frame[frame] = NO_ID;
        if (position == NO_ID)
            continue;

        const RoutineLoops *routine = loops_routine(builder->machine, position);
        for (guint32 index = add_frame(builder, position, frame); index != NO_ID;
             index = routine_loop(routine, index)->parent)
            around[frame] = g_slist_prepend(
                around[frame], GUINT_TO_POINTER(source_loop_of(builder->loops, position, index)));
    }
    return around;
}

/* By stack: the nearest of its callers that is in a loop, or NO_ID. */
static StackId *find_looping_callers(const Code *code, GSList **around)
{
    StackId *callers = g_new(StackId, code->stacks->len);

    for (StackId stack = 0; stack < code->stacks->len; stack++) {
        StackId parent = code_stack(code, stack)->parent;
        gboolean is_nearest = parent == NO_ID || around[code_stack(code, parent)->frame] != NULL;
        callers[stack] = is_nearest ? parent : callers[parent];
    }
    return callers;
}

/* Recursion counts once. */
static void add_totals(Builder *builder, GSList **around)
{
    const Code *code = builder->query->code;
    const Cost *by_stack = query_costs(builder->query)->by_stack;
    g_autofree StackId *last_counted = g_new0(StackId, builder->loops->all->len);
    g_autofree StackId *callers = find_looping_callers(code, around);

    for (StackId stack = 0; stack < code->stacks->len; stack++) {
        if (cost_is_nothing(by_stack[stack]))
            continue;

        for (StackId part = stack; part != NO_ID; part = callers[part]) {
            for (GSList *link = around[code_stack(code, part)->frame]; link; link = link->next) {
                guint32 id = GPOINTER_TO_UINT(link->data);
                if (last_counted[id] != stack + 1)
                    cost_add(&loop_at(builder, id)->total, by_stack[stack]);
                last_counted[id] = stack + 1;
            }
        }
    }
}

static void add_mix(double *mix, const MachineLoop *version, double weight)
{
    double count = 0;
    for (MixClass class = 0; class < MIX_COUNT; class ++)
        count += version->mix[class];
    for (MixClass class = 0; class < MIX_COUNT && count > 0; class ++)
        mix[class] += weight * version->mix[class] / count;
}

static void weigh_versions(Builder *builder)
{
    g_autofree guint64 *highest = g_new0(guint64, builder->loops->all->len);

    for (guint position = 0; position < builder->machine->routines->len; position++) {
        const RoutineLoops *routine = loops_routine(builder->machine, position);
        for (guint32 index = 0; index < routine->loops->len; index++) {
            const MachineLoop *version = routine_loop(routine, index);
            guint64 weight = ((const guint64 *)builder->weights->pdata[position])[index];
            guint32 id = source_loop_of(builder->loops, position, index);
            SourceLoop *loop = loop_at(builder, id);

            add_mix(loop->mix, version, (double)weight);
            loop->widest_bits = MAX(loop->widest_bits, version->vector_bits);
            if (weight > highest[id] ||
                (highest[id] == 0 && (version->traits & LOOP_WAS_ANALYSED))) {
                highest[id] = weight;
                loop->routine = routine;
                loop->hottest = version;
            }
        }
    }
}

static void finish_mix(SourceLoop *loop)
{
    double sum = 0;
    for (MixClass class = 0; class < MIX_COUNT; class ++)
        sum += loop->mix[class];
    for (MixClass class = 0; class < MIX_COUNT && sum > 0; class ++)
        loop->mix[class] /= sum;
    if (sum == 0)
        add_mix(loop->mix, loop->hottest, 1);
}

static void find_nesting(const Builder *builder, guint32 id)
{
    SourceLoop *loop = loop_at(builder, id);
    guint position = 0;
    g_ptr_array_find(builder->machine->routines, loop->routine, &position);

    guint32 inner = id;
    for (guint32 index = loop->hottest->parent; index != NO_ID;
         index = routine_loop(loop->routine, index)->parent) {
        guint32 outer = source_loop_of(builder->loops, position, index);
        if (outer != inner && loop->depth++ == 0)
            loop->parent = outer;
        inner = outer;
    }
}

static int compare_costs(gconstpointer first, gconstpointer second, gpointer data)
{
    const Builder *builder = data;
    const SourceLoop *a = loop_at(builder, *(const guint32 *)first);
    const SourceLoop *b = loop_at(builder, *(const guint32 *)second);

    int order = ORDER_DESCENDING(a->self.weight, b->self.weight);
    if (order == 0)
        order = ORDER_DESCENDING(a->total.weight, b->total.weight);
    if (order == 0)
        order = code_compare_functions(builder->query->code, a->site.function, b->site.function);
    return order != 0 ? order : ORDER_ASCENDING(a->hottest->header, b->hottest->header);
}

static guint find_machine_bits(const Query *query)
{
    guint bits = 0;
    for (guint i = 0; i < query->processes->len; i++) {
        guint own = query_process(query, i)->vector_bits;
        if (own > 0 && own <= MOST_VECTOR_BITS && (bits == 0 || own < bits))
            bits = own;
    }
    return bits;
}

static SourceLoops *source_loops_new(const Query *query)
{
    SourceLoops *loops = g_new(SourceLoops, 1);
    *loops = (SourceLoops){g_array_new(FALSE, FALSE, sizeof(SourceLoop)),
                           g_array_new(FALSE, FALSE, sizeof(guint32)),
                           g_new(guint32, query->code->frames->len),
                           g_ptr_array_new_with_free_func(g_free), find_machine_bits(query)};
    g_autoptr(GPtrArray) weights = g_ptr_array_new_with_free_func(g_free);
    Builder builder = {query, query->profile->loops, loops, weights};

    merge_versions(&builder);
    g_autofree GSList **around = place_frames(&builder);
    if (loops->all->len > 0 && metric_has_lines(query->metric))
        add_totals(&builder, around);
    for (FrameId frame = 0; frame < query->code->frames->len; frame++)
        g_slist_free(around[frame]);
    weigh_versions(&builder);

    for (guint32 id = 0; id < loops->all->len; id++) {
        finish_mix(loop_at(&builder, id));
        find_nesting(&builder, id);
        if (loop_at(&builder, id)->total.weight > 0)
            g_array_append_val(loops->by_cost, id);
    }
    g_array_sort_with_data(loops->by_cost, compare_costs, &builder);
    return loops;
}

static void source_loops_free(SourceLoops *loops)
{
    g_array_unref(loops->all);
    g_array_unref(loops->by_cost);
    g_free(loops->of_frame);
    g_ptr_array_unref(loops->of_machine_loop);
    g_free(loops);
}

QUERY_DEFINE_CACHED(const SourceLoops *, query_loops, source_loops_new, source_loops_free)

guint source_loop_vector_bits(const SourceLoops *loops, const SourceLoop *loop)
{
    return loop->hottest->vector_bits == VECTOR_BITS_SCALABLE
               ? MAX(loops->machine_bits, SMALLEST_SCALABLE_VECTOR)
               : loop->hottest->vector_bits;
}
