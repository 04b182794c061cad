/* The formats of message traces that other programs write. */
#pragma once

#include "import/formats.h"

extern const Format sddf_format;
extern const Format picl_format;
extern const Format otf2_format;
