/* The whole analysis for scripts. help/reference/json.md lists the fields. */
#pragma once

#include "analysis/analysis.h"

void json_render(const Analysis *analysis, GString *output);
