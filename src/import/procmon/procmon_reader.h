/* Reads the process monitor's text files. */
#pragma once

#include "import/formats.h"

extern const Format procmon_format;
