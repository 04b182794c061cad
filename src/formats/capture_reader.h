/* Reads the collector's capture files, such as vmon.out. */
#pragma once

#include "capture/format.h"
#include "formats/checked_blocks.h"

extern const Format capture_format;

CheckedBlocks capture_verify(const Input *input, const CaptureHeader *header);
