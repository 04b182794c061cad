/* Two plots of the profile's study: the speed-up against the ideal, and where the workers' time
 * went. Its items are the study's points. */
#pragma once

#include "present/charts/chart.h"

#define SCALING_CHART_HEIGHT 380.0

Chart *scaling_chart_new(const Query *query);
