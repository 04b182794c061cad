/* Reads the process monitor's text files. */
#pragma once

#include "formats/formats.h"

extern const Format procmon_format;
