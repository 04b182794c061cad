#include "apps/vprof/widgets/row_model.h"

/* A column view makes widgets for some 200 rows, however few are in sight. To make and style them
 * all in one frame takes longer than the window may stand still. */
enum {
    ROWS_AT_ONCE = 40,
    ROWS_WITH_WIDGETS = 200,
};

struct _VprofRowModel {
    GObject parent_instance;
    guint count;
};

static GType get_item_type(GListModel *model)
{
    return G_TYPE_OBJECT;
}

static guint get_n_items(GListModel *model)
{
    return VPROF_ROW_MODEL(model)->count;
}

static gpointer get_item(GListModel *model, guint position)
{
    return position < get_n_items(model) ? g_object_new(G_TYPE_OBJECT, NULL) : NULL;
}

static void list_model_init(GListModelInterface *interface)
{
    interface->get_item_type = get_item_type;
    interface->get_n_items = get_n_items;
    interface->get_item = get_item;
}

G_DEFINE_TYPE_WITH_CODE(VprofRowModel, vprof_row_model, G_TYPE_OBJECT,
                        G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init))

static void vprof_row_model_class_init(VprofRowModelClass *class)
{
}

static void vprof_row_model_init(VprofRowModel *self)
{
}

VprofRowModel *vprof_row_model_new(void)
{
    return g_object_new(VPROF_TYPE_ROW_MODEL, NULL);
}

void vprof_row_model_approach(VprofRowModel *self, guint count)
{
    guint before = self->count;
    self->count = before < ROWS_WITH_WIDGETS ? MIN(count, before + ROWS_AT_ONCE) : count;

    guint kept = MIN(before, self->count);
    if (before != self->count)
        g_list_model_items_changed(G_LIST_MODEL(self), kept, before - kept, self->count - kept);
}
