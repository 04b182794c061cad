/* The records of a heap profile. help/internals/capture-format.md gives their bytes.
 * These numbers are in users' files: add to them, never change them. */
#pragma once

enum {
    CAPTURE_RECORD_HEAP_MOMENT = 35,
    CAPTURE_RECORD_HEAP_CHANGE = 36,
};

typedef enum {
    CAPTURE_HEAP_EXIT_HAS_BEGUN = 1 << 0,
} CaptureHeapMomentFlags;

typedef enum {
    /* 0 for exact bytes. Otherwise each sample stood for two to this power. */
    CAPTURE_HEAP_INTERVAL_MASK = 63,
    CAPTURE_HEAP_IS_MAPPING = 1 << 6,
    CAPTURE_HEAP_IS_SHARED = 1 << 7,
} CaptureHeapKind;
