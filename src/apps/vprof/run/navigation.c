#include "apps/vprof/run/navigation.h"

struct Navigation {
    GHashTable *offered;
    const View *last_views[SECTION_COUNT];
};

Navigation *navigation_new(void)
{
    Navigation *navigation = g_new0(Navigation, 1);
    navigation->offered = g_hash_table_new(NULL, NULL);
    return navigation;
}

void navigation_free(Navigation *navigation)
{
    g_hash_table_unref(navigation->offered);
    g_free(navigation);
}

void navigation_offer_views_of(Navigation *navigation, const Query *query)
{
    for (const View *const *view = all_views(); *view != NULL; view++) {
        if ((*view)->has_data(query))
            g_hash_table_add(navigation->offered, (gpointer)*view);
    }
}

void navigation_visit(Navigation *navigation, const View *view)
{
    g_hash_table_add(navigation->offered, (gpointer)view);
    navigation->last_views[view->section] = view;
}

GPtrArray *navigation_list_views(const Navigation *navigation, Section section)
{
    GPtrArray *views = g_ptr_array_new();
    for (const View *const *view = all_views(); *view != NULL; view++) {
        if ((*view)->section == section && g_hash_table_contains(navigation->offered, *view))
            g_ptr_array_add(views, (gpointer)*view);
    }
    return views;
}

const View *navigation_view_of(const Navigation *navigation, Section section)
{
    if (navigation->last_views[section] != NULL)
        return navigation->last_views[section];

    g_autoptr(GPtrArray) views = navigation_list_views(navigation, section);
    return views->len > 0 ? views->pdata[0] : NULL;
}

const View *navigation_view_of_nth_page(const Navigation *navigation, guint index)
{
    for (Section section = 0; section < SECTION_COUNT; section++) {
        const View *view = navigation_view_of(navigation, section);
        if (view != NULL && index-- == 0)
            return view;
    }
    return NULL;
}

const View *navigation_step(const Navigation *navigation, const View *view, int steps)
{
    g_autoptr(GPtrArray) views = navigation_list_views(navigation, view->section);
    guint index = 0;
    g_ptr_array_find(views, view, &index);
    return views->pdata[((int)(index + views->len) + steps) % (int)views->len];
}

const char *section_title(Section section)
{
    static const char *const titles[SECTION_COUNT] = {
        [SECTION_SUMMARY] = N_("Summary"),   [SECTION_TIME] = N_("Time"),
        [SECTION_SOURCE] = N_("Source"),     [SECTION_MEMORY] = N_("Memory"),
        [SECTION_FILES] = N_("Files"),       [SECTION_PARALLEL] = N_("Parallel"),
        [SECTION_MESSAGES] = N_("Messages"), [SECTION_COMPARE] = N_("Compare"),
    };
    return _(titles[section]);
}
