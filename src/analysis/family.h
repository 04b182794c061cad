/* The tree of the processes that the filter keeps. */
#pragma once

#include "analysis/analysis.h"

typedef struct {
    GArray *order; /* Process indexes, each followed by its descendants. */
    guint *depths; /* By process index. */
} Family;

Family *family_new(const Analysis *analysis);
void family_free(Family *family);
