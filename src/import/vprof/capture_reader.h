/* Reads the collector's capture files, such as vmon.out. */
#pragma once

#include "format/format.h"
#include "import/vprof/checked_blocks.h"

extern const Format capture_format;

CheckedBlocks capture_verify(const Input *input, const CaptureHeader *header);
