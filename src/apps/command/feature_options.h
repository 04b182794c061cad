/* The options that the features' settings make. */
#pragma once

#include "present/options.h"

/* `*baseline_paths` is what --baseline sets. */
void feature_options_add(GOptionContext *context, ViewOptions *options, GStrv *baseline_paths);

/* The name of a setting that was given and needs a baseline, or NULL. */
const char *feature_options_needing_baseline(const ViewOptions *options);

/* Fails for an option that lacks the one that it goes with. */
gboolean feature_options_check(const ViewOptions *options, GError **error);
