/* All features together. The command line, the report and the window follow their order. */
#pragma once

#include "features/feature.h"

/* Both are ended by NULL. The first view is the overview. */
extern const Feature *const features[];
const View *const *all_views(void);

/* NULL if there is none. */
const View *view_named(const char *name);

/* Every feature's Findings, costliest first. */
const GArray *query_findings(const Query *query);

/* The last step of loading. */
void features_interpret(Profile *profile);
gboolean features_study(const StudiedRuns *runs, GError **error);

gboolean features_verify(const Query *query, const ViewOptions *options, GError **error);
