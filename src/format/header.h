/* The fixed block at the start of a capture file. Signal-safe. */
#pragma once

#include "format/buffer.h"
#include "format/format.h"

/* Sets the version and size itself. */
void capture_header_encode(const CaptureHeader *header, Buffer *buffer);

/* False if the bytes are too few or lack the magic. The caller checks the version. */
bool capture_header_decode(const void *bytes, size_t size, CaptureHeader *header);
