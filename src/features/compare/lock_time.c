#include "features/compare/lock_time.h"

#include <math.h>

/* For a place at which locks of different names are held. */
#define SEVERAL_LOCKS (NO_ID - 1)

typedef struct {
    double own;
    double ready;
} HeldTime;

typedef struct {
    const Query *query;
    const Process *process;
    IdMap *lock_of_place; /* In that process. */
    GArray *seconds;      /* HeldTimes, by lock. */
    double longest;
} Holding;

/* A line with its callers. Without lines it is an instruction, since the rest of its routine may
 * run outside the lock. */
static guint64 place_of(const Code *code, StackId id)
{
    const Stack *stack = code_stack(code, id);
    if (code_stack_site(code, id)->line == 0)
        return id_pair(id, NO_ID);
    return id_pair(stack->parent, code_frame(code, stack->frame)->scope);
}

/* The locks of an array have one name. They show by having several holders at a time. */
static void end_process(Holding *holding)
{
    for (guint i = 0; i < holding->seconds->len; i++) {
        HeldTime time = g_array_index(holding->seconds, HeldTime, i);
        double holders = (time.own + time.ready) / (holding->query->to - holding->query->from);
        holding->longest = fmax(holding->longest, time.own / fmax(holders, 1));
    }
    g_array_set_size(holding->seconds, 0);
    g_clear_pointer(&holding->lock_of_place, id_map_free);
}

static void begin_process(Holding *holding, const Process *process)
{
    g_autoptr(IdMap) lock_of_name = id_map_new();
    holding->lock_of_place = id_map_new();
    holding->process = process;

    for (guint i = 0; process->waits != NULL && i < process->waits->len; i++) {
        const Wait *wait = &g_array_index(process->waits, Wait, i);
        if (wait->holder == NO_ID || wait->name == NULL)
            continue;

        guint64 name = GPOINTER_TO_SIZE(wait->name);
        if (id_map_get(lock_of_name, name) == NO_ID) {
            id_map_set(lock_of_name, name, holding->seconds->len);
            g_array_set_size(holding->seconds, holding->seconds->len + 1);
        }

        guint64 place = place_of(holding->query->profile->code, wait->holder);
        guint32 lock = id_map_get(lock_of_name, name);
        guint32 known = id_map_get(holding->lock_of_place, place);
        id_map_set(holding->lock_of_place, place,
                   known == NO_ID || known == lock ? lock : SEVERAL_LOCKS);
    }
}

static void add_use(const TimeUse *use, gpointer data)
{
    Holding *holding = data;
    const Process *process = query_process(holding->query, use->position);
    if (process != holding->process) {
        end_process(holding);
        begin_process(holding, process);
    }
    if (use->stack == NO_ID || use->is_idle || !(time_use_is_own(use) || time_use_lacks_cpu(use)))
        return;

    guint64 place = place_of(holding->query->profile->code, use->stack);
    guint32 lock = id_map_get(holding->lock_of_place, place);
    if (lock < holding->seconds->len) {
        HeldTime *time = &g_array_index(holding->seconds, HeldTime, lock);
        *(time_use_is_own(use) ? &time->own : &time->ready) += use->seconds;
    }
}

double lock_time_longest(const Query *query)
{
    g_autoptr(GArray) seconds = g_array_new(FALSE, TRUE, sizeof(HeldTime));
    Holding holding = {query, .seconds = seconds};
    budget_visit(query, add_use, &holding);
    end_process(&holding);
    return holding.longest;
}
