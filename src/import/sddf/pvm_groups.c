#include "import/sddf/pvm_groups.h"

#include "model/order.h"

#include <glib/gi18n.h>

enum {
    /* A small file could otherwise ask for billions. */
    MOST_MESSAGES = 5 * 1000 * 1000,
};

typedef enum {
    ACT_JOIN,
    ACT_LEAVE,
    ACT_BROADCAST,
} ActKind;

typedef struct {
    const char *group; /* Interned. */
    ActKind kind;
    Task *task;
    TraceEvent event;
} Act;

struct PvmGroups {
    ImportedTrace *imported;
    GArray *acts;
};

PvmGroups *pvm_groups_new(ImportedTrace *imported)
{
    PvmGroups groups = {imported, g_array_new(FALSE, FALSE, sizeof(Act))};
    return g_memdup2(&groups, sizeof groups);
}

static void add_act(PvmGroups *groups, const char *group, ActKind kind, Task *task,
                    TraceEvent event)
{
    Act act = {strings_text(groups->imported->trace->strings, group), kind, task, event};
    g_array_append_val(groups->acts, act);
}

void pvm_groups_join(PvmGroups *groups, const char *group, Task *task, double time)
{
    add_act(groups, group, ACT_JOIN, task, (TraceEvent){time});
}

void pvm_groups_leave(PvmGroups *groups, const char *group, Task *task, double time)
{
    add_act(groups, group, ACT_LEAVE, task, (TraceEvent){time});
}

void pvm_groups_broadcast(PvmGroups *groups, const char *group, Task *task, TraceEvent send)
{
    add_act(groups, group, ACT_BROADCAST, task, send);
}

static int compare_acts(gconstpointer first, gconstpointer second)
{
    const Act *a = first;
    const Act *b = second;
    return a->group != b->group ? strcmp(a->group, b->group)
                                : ORDER_ASCENDING(a->event.time, b->event.time);
}

static gboolean send_to_member(gpointer member, gpointer unused, gpointer broadcast)
{
    Act *act = broadcast;
    act->event.peer = GPOINTER_TO_INT(member);
    if (act->event.peer != act->task->address)
        task_add(act->task, act->event);
    return FALSE;
}

static int compare_members(gconstpointer first, gconstpointer second)
{
    return ORDER_ASCENDING(GPOINTER_TO_INT(first), GPOINTER_TO_INT(second));
}

void pvm_groups_finish(PvmGroups *groups)
{
    g_autoptr(GTree) members = g_tree_new(compare_members);
    gsize message_count = 0;
    g_array_sort(groups->acts, compare_acts);

    for (guint i = 0; i < groups->acts->len && message_count <= MOST_MESSAGES; i++) {
        Act *act = &g_array_index(groups->acts, Act, i);
        if (i > 0 && act[-1].group != act->group)
            g_tree_destroy(g_tree_ref(members));

        if (act->kind == ACT_JOIN) {
            g_tree_insert(members, GINT_TO_POINTER(act->task->address), NULL);
        } else if (act->kind == ACT_LEAVE) {
            g_tree_remove(members, GINT_TO_POINTER(act->task->address));
        } else {
            g_tree_foreach(members, send_to_member, act);
            message_count += g_tree_nnodes(members);
        }
    }
    if (message_count > MOST_MESSAGES)
        imported_trace_stop(groups->imported, 0, _("its broadcasts make more than %'d messages"),
                            MOST_MESSAGES);

    g_array_unref(groups->acts);
    g_free(groups);
}
