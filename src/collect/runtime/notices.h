/* Carries word of what a collector could not do into the capture file. Signal-safe. */
#pragma once

#include "format/writer.h"

/* Both texts are copied. A notice that repeats the kind and subject of an earlier one is dropped.
 */
void notices_add(CaptureNotice kind, const char *subject, const char *reason);

/* For the writer thread. */
void notices_write(CaptureWriter *writer);
