/* Makes documents of views. On paper and in the window their tables are without zeros. */
#pragma once

#include "features/registry.h"

Document *view_make_document(const View *view, const Query *query, const ViewOptions *options);

/* The Views, one after the other. */
Document *views_make_document(const GPtrArray *views, const Query *query,
                              const ViewOptions *options);

/* The report to hand in: a part of the views that matter most, on at most four pages. */
Document *report_make_document(const Query *query, const ViewOptions *options);

GPtrArray *views_with_data(const Query *query);
