#include "apps/vprof/page/composing.h"

/* It holds the kind, which must last as long as the job. */
typedef struct {
    BackgroundKind kind;
    const View *view;
    const Query *query;
    ViewOptions options;
} Order;

static gpointer compose(gpointer input, GError **error)
{
    const Order *order = input;
    return view_make_document(order->view, order->query, &order->options);
}

void composing_start(BackgroundJob **slot, const View *view, const Query *query,
                     const ViewOptions *options, BackgroundDone done, gpointer owner)
{
    Order *order = g_new(Order, 1);
    *order = (Order){{compose, done, (GDestroyNotify)document_free, g_free}, view, query, *options};
    background_start(slot, &order->kind, order, owner);
}
