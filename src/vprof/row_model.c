#include "vprof/row_model.h"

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

G_DEFINE_FINAL_TYPE_WITH_CODE(VprofRowModel, vprof_row_model, G_TYPE_OBJECT,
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

void vprof_row_model_splice(VprofRowModel *self, guint position, guint removed, guint added)
{
    self->count = self->count - removed + added;
    if (removed > 0 || added > 0)
        g_list_model_items_changed(G_LIST_MODEL(self), position, removed, added);
}

void vprof_row_model_resize(VprofRowModel *self, guint count)
{
    guint kept = MIN(count, self->count);
    vprof_row_model_splice(self, kept, self->count - kept, count - kept);
}
