/* Looks past the system's libraries to the code that a user can change: it is the caller of memset
 * that matters. */
#pragma once

#include "query/costs.h"

/* NULL if the whole stack is the system's. */
const Site *own_code_innermost_site(const Code *code, StackId stack);

/* Finds the line with the most votes. Start from all zeros. */
typedef struct {
    IdMap *votes;
    const Site *leader;
    guint64 leader_votes;
} SiteTally;

/* Does nothing for NULL. */
void site_tally_add(SiteTally *tally, const Site *site, guint64 votes);
void site_tally_clear(SiteTally *tally);

/* For a routine of the system's: the user's line behind most of its self time. Otherwise NULL. */
const Site *own_code_main_caller(const Query *query, FunctionId function);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SiteTally, site_tally_clear)
