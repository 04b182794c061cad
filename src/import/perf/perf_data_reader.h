/* Reads perf.data by running the installed perf, which alone knows all of its versions. */
#pragma once

#include "import/formats.h"

extern const Format perf_data_format;
