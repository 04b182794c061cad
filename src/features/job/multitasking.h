/* The time that a job spent with 0, 1, 2 and more CPUs busy. It has no items. */
#pragma once

#include "present/charts/chart.h"

Chart *multitasking_new(const Query *query);
