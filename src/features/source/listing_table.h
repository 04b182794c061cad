/* The source of one routine with the cost of each line, for the terminal and for paper. */
#pragma once

#include "model/sources.h"
#include "present/tables/table.h"

/* Of the routine's lines in the site's file. Of a long routine it keeps the surroundings of the
 * costliest lines, in about `most_rows` rows. Without the text it still has the costs. */
Table *listing_table_new(const Query *query, const Site *site, const SourceFile *source,
                         guint most_rows);
