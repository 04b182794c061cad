/* Leaves the rows that do not matter out of a summary, as Cray's profview did. */
#pragma once

#include "present/document.h"

/* Both are percentages, and 0 leaves nothing out. */
typedef struct {
    double threshold; /* The least that a row must have. */
    double cutoff;    /* The rows end when those before have reached this much. */
} Significance;

gboolean significance_is_set(const Significance *significance);
gboolean significance_check(const Significance *significance, GError **error);

/* `share_before` is that of all the costlier rows. */
gboolean significance_keeps(const Significance *significance, double share, double share_before);

/* Shortens each table that is ranked by self share, in place of its usual limit. */
void significance_apply(const Significance *significance, Document *document);
