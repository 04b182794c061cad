/* Reads the file that a host's short processes share, by putting each one's files together. */
#pragma once

#include "import/formats.h"

extern const Format short_file_format;
