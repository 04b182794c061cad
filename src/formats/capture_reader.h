/* Reads the collector's capture files, such as vmon.out. */
#pragma once

#include "formats/formats.h"

extern const Format capture_format;
