/* Self cost by routine. Its items are FunctionIds. */
#pragma once

#include "charts/chart.h"

Chart *pie_new(const Analysis *analysis);
