/* Which pages and tabs the window offers for a run, and which tab each page was left on. */
#pragma once

#include "features/registry.h"

typedef struct Navigation Navigation;

Navigation *navigation_new(void);
void navigation_free(Navigation *navigation);

/* From now on it offers the views that have data in this query. None is ever taken back, or the
 * tabs would jump about under a filter. */
void navigation_offer_views_of(Navigation *navigation, const Query *query);

/* The view is offered even without data, since the user has asked for it by name. */
void navigation_visit(Navigation *navigation, const View *view);

/* The Views of a page's tabs. It is empty for a page that is not offered. */
GPtrArray *navigation_list_views(const Navigation *navigation, Section section);

/* The one that the page opens on; NULL if it is not offered. */
const View *navigation_view_of(const Navigation *navigation, Section section);

/* Counting the offered pages from 0. NULL if there are not that many. */
const View *navigation_view_of_nth_page(const Navigation *navigation, guint index);

/* So many tabs on, going round within the page. */
const View *navigation_step(const Navigation *navigation, const View *view, int steps);

const char *section_title(Section section);
