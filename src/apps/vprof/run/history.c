#include "apps/vprof/run/history.h"

#include "query/filter_edits.h"

enum {
    MOST_PLACES = 100,
};

struct History {
    GArray *places;
    guint position;
};

static void clear_place(gpointer place)
{
    filter_free(((Place *)place)->filter);
}

static Place copy_of(const Place *place)
{
    return (Place){place->view, filter_copy(place->filter), place->site};
}

History *history_new(const Place *first)
{
    History *history = g_new0(History, 1);
    Place copy = copy_of(first);
    history->places = g_array_new(FALSE, FALSE, sizeof(Place));
    g_array_set_clear_func(history->places, clear_place);
    g_array_append_val(history->places, copy);
    return history;
}

void history_free(History *history)
{
    g_array_unref(history->places);
    g_free(history);
}

Place *history_current(History *history)
{
    return &g_array_index(history->places, Place, history->position);
}

void history_add(History *history, const Place *place)
{
    const Place *current = history_current(history);
    if (current->view == place->view && site_equals(&current->site, &place->site) &&
        filter_equals(current->filter, place->filter))
        return;

    Place copy = copy_of(place);
    g_array_set_size(history->places, history->position + 1);
    g_array_append_val(history->places, copy);
    if (history->places->len > MOST_PLACES)
        g_array_remove_index(history->places, 0);
    history->position = history->places->len - 1;
}

gboolean history_can_go(const History *history, int steps)
{
    int position = (int)history->position + steps;
    return position >= 0 && position < (int)history->places->len;
}

void history_go(History *history, int steps)
{
    if (history_can_go(history, steps))
        history->position += steps;
}

void history_translate(History *history, const Code *from, const Code *to)
{
    FunctionId last_old = NO_ID;
    FunctionId last_new = NO_ID;

    for (guint i = 0; i < history->places->len; i++) {
        Site *site = &g_array_index(history->places, Place, i).site;
        if (site->function != last_old) {
            last_old = site->function;
            last_new = code_find_function_of(to, from, last_old);
        }
        *site = (Site){last_new};
    }
}
