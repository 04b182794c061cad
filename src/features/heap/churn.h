/* Memory that is allocated and freed over and over, where that costs time. */
#pragma once

#include "query/query.h"

void churn_add_finding(const Query *query, GArray *findings);
