/* Comparing with another run: the options, and the verdict that can fail a CI job. */
#pragma once

#include "analysis/analysis.h"
#include "load/progress.h"

typedef struct {
    GStrv paths;          /* NULL without a baseline. */
    double allowed_share; /* Of growth; negative for any. */
} Baseline;

/* Fills in `baseline` as the options are parsed. */
GOptionGroup *baseline_new_group(Baseline *baseline);

/* Gives the profile its baseline, whose warnings it takes over. Does nothing if `paths` is NULL. */
gboolean baseline_load(Profile *profile, const char *const *paths, const Progress *progress,
                       GError **error);

/* Fails with VPROF_ERROR_REGRESSION if the run has grown by more than is allowed. */
gboolean baseline_check(const Baseline *baseline, const Analysis *analysis, GError **error);
