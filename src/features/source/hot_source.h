/* The user's own hottest lines with their surroundings, for the short report. */
#pragma once

#include "present/options.h"

void hot_source_compose(Document *document, const Query *query, const ViewOptions *options);
