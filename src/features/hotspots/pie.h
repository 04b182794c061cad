/* Self cost by routine. Its items are FunctionIds. */
#pragma once

#include "present/charts/chart.h"

Chart *pie_new(const Query *query);
