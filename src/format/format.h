/* The records of a capture file. help/internals/capture-format.md gives their bytes. */
#pragma once

#include "format/notices.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CAPTURE_MAGIC "\x89VMON\r\n\x1a"
#define CAPTURE_FLOW_MAGIC "\211FLOW\r\n\x1a" /* In octal, since F is a hexadecimal digit. */
#define CAPTURE_EVENT_CPU_TIME "PROF"
#define CAPTURE_UNIT_NANOSECONDS "ns"
#define CAPTURE_UNIT_BYTES "bytes"
#define CAPTURE_UNIT_EVENTS "events"

enum {
    CAPTURE_MAGIC_SIZE = 8,
    CAPTURE_MAJOR_VERSION = 1,
    CAPTURE_MINOR_VERSION = 2,
    CAPTURE_HEADER_SIZE = 128,
    CAPTURE_HOST_SIZE = 80,
    CAPTURE_MAX_TEXT = 4096,
    CAPTURE_MAX_BUILD_ID = 64,
    CAPTURE_NO_RANK = -1,
    CAPTURE_UNKNOWN_STATUS = -1,
};

/* These numbers are in users' files: add to them, never change them. */
typedef enum {
    CAPTURE_RECORD_IMAGE = 1,
    CAPTURE_RECORD_EVENT = 2,
    CAPTURE_RECORD_MODULE = 3,
    CAPTURE_RECORD_THREAD = 4,
    CAPTURE_RECORD_FRAMES = 5,
    CAPTURE_RECORD_SAMPLES = 6,
    CAPTURE_RECORD_LOST = 7,
    CAPTURE_RECORD_USAGE = 8,
    CAPTURE_RECORD_EXEC = 9,
    CAPTURE_RECORD_UNPROFILED = 10,
    CAPTURE_RECORD_END = 11,
    CAPTURE_RECORD_FILE_IO = 12,
    CAPTURE_RECORD_MEASURING = 13,
    CAPTURE_RECORD_OWN_RANK = 14,
    CAPTURE_RECORD_NOTICE = 15,
    CAPTURE_RECORD_FLOW_PATTERNS = 16,
    CAPTURE_RECORD_FLOW_THREAD = 17,
    CAPTURE_RECORD_FLOW_CALLS = 18,
    CAPTURE_RECORD_FLOW_OVERHEAD = 19,
    CAPTURE_RECORD_BLOCK = 20,
    CAPTURE_RECORD_REGION = 21,
    CAPTURE_RECORD_REGION_THREAD = 22,
    CAPTURE_RECORD_SPAN = 23,
    CAPTURE_RECORD_SPAN_COUNT = 24,
    CAPTURE_RECORD_METRIC = 25,
    CAPTURE_RECORD_VALUES = 26,
    CAPTURE_RECORD_LATE_NAME = 39,

    /* Only in the files of a bundle. */
    CAPTURE_RECORD_SHARED_FRAMES = 48,
    CAPTURE_RECORD_SUMS = 49,
} CaptureRecordType;

/* Module ids that no module record defines. */
enum {
    CAPTURE_MODULE_NONE = 0,   /* Code outside every file; the address is absolute. */
    CAPTURE_MODULE_MARKER = 1, /* Not code; the address is a CaptureMarker. */
    CAPTURE_FIRST_MODULE = 2,
};

typedef enum {
    CAPTURE_MARKER_TRUNCATED = 1, /* Stands for callers that could not be found. */
    CAPTURE_MARKER_WORKER = 2,    /* Between the stack that forked a region and a worker's own. */
    CAPTURE_MARKER_BARRIER = 3,   /* This and the next two are innermost, and name a wait. */
    CAPTURE_MARKER_LOCK = 4,
    CAPTURE_MARKER_IDLE = 5,
    CAPTURE_MARKER_UNSEEN = 6, /* The whole stack of CPU time that no sample saw. */
    CAPTURE_LAST_MARKER = CAPTURE_MARKER_UNSEEN,
} CaptureMarker;

typedef enum {
    CAPTURE_CALLS_ARE_ESTIMATED = 1 << 0,
    CAPTURE_CALLS_ARE_INLINED = 1 << 1,
} CaptureCallFlags;

typedef enum {
    CAPTURE_MODULE_IS_PROGRAM = 1 << 0,
    CAPTURE_MODULE_IS_COLLECTOR = 1 << 1,
    CAPTURE_MODULE_IS_VDSO = 1 << 2,

    /* With one of these two the module is a single routine, and the record has its name. */
    CAPTURE_MODULE_IS_SCRIPT = 1 << 3, /* Its addresses are lines. */
    CAPTURE_MODULE_IS_GENERATED = 1 << 4,
    CAPTURE_MODULE_IS_ROUTINE = CAPTURE_MODULE_IS_SCRIPT | CAPTURE_MODULE_IS_GENERATED,
    CAPTURE_MODULE_HAS_PLAIN_NAME = 1 << 5, /* Without the classes and functions around it. */
} CaptureModuleFlags;

/* Frame ids count from 1, so that 0 can be the parent of an outermost frame. */
enum {
    CAPTURE_NO_FRAME = 0,
    CAPTURE_FIRST_FRAME = 1,
};

/* Every `time` below is in microseconds since the process started. */

typedef struct {
    bool is_flow; /* It has the magic of flow.data, and not that of vmon.out. */
    uint16_t major_version;
    uint16_t minor_version;
    uint32_t size;
    uint64_t run_id;
    uint32_t pid;
    uint32_t parent_pid;
    uint64_t start_boot_ns; /* With host and pid this names a process, also across exec. */
    uint64_t start_unix_ns;
    char host[CAPTURE_HOST_SIZE];
} CaptureHeader;

/* A program starts running in the process. Event, module and frame ids begin anew. */
typedef struct {
    uint64_t time;
    int32_t rank;
    const char *executable;
    const char *arguments; /* Each one is followed by a NUL. */
    size_t arguments_size;
    uint32_t rank_count;  /* Of its job; 0 if the launcher has not said. */
    uint32_t vector_bits; /* The widest that the processor has. */
    const char *cpus;     /* Those that it may run on, as "0-3,8"; or NULL. */
} CaptureImage;

/* model/metric.h says what these three mean. */
typedef enum {
    CAPTURE_MEANING_CPU,
    CAPTURE_MEANING_COUNTER,
    CAPTURE_MEANING_WALL,
    CAPTURE_MEANING_BLOCKED,
    CAPTURE_MEANING_ALLOCATED,
    CAPTURE_MEANING_LIVE,
    CAPTURE_LAST_MEANING = CAPTURE_MEANING_LIVE,
} CaptureMeaning;

typedef enum {
    CAPTURE_AGGREGATE_SUM,
    CAPTURE_AGGREGATE_FINAL_LEVEL,
    CAPTURE_AGGREGATE_PEAK_LEVEL,
} CaptureAggregate;

typedef enum {
    CAPTURE_ORIGIN_SAMPLED,
    CAPTURE_ORIGIN_EXACT,
} CaptureOrigin;

/* One with a period is an event of the processor, and has samples. Any other has values. */
typedef struct {
    uint32_t id;
    const char *name;
    const char *unit;
    uint64_t period; /* What a sample of weight 1 stands for, in `unit`; or 0. */

    /* These are for one without a period. */
    CaptureMeaning meaning;
    CaptureAggregate aggregate;
    CaptureOrigin origin;
} CaptureMetric;

typedef struct {
    uint32_t id;
    uint32_t flags;
    uint64_t time; /* When it was first seen. */
    uint64_t start;
    uint64_t end;
    uint64_t bias;
    uint64_t file_size; /* Size and date identify a file that has no build id. */
    uint64_t file_mtime;
    const char *path;
    const uint8_t *build_id;
    size_t build_id_size;
    const char *routine; /* NULL for a whole file. */
    uint32_t first_line;
} CaptureModule;

/* A thread's state so far; a later record for the same thread replaces it. */
typedef struct {
    uint32_t tid;
    uint64_t time;
    uint64_t cpu_microseconds;
    bool ended;
    const char *name;
} CaptureThread;

typedef struct {
    uint32_t parent;
    uint32_t module;
    uint64_t address; /* As in the module's file, and always inside the instruction meant. */
} CaptureFrame;

/* What the thread was doing at a sample. It shares a number with the weight. */
typedef enum {
    CAPTURE_MODE_USER,
    CAPTURE_MODE_SYSTEM_CALL,
    CAPTURE_MODE_PAGE_FAULT,
} CaptureMode;

enum {
    CAPTURE_MODE_BITS = 2,
};

typedef struct {
    uint32_t event;
    uint32_t tid;
    uint64_t time;
    uint32_t frame; /* The innermost one. */
    uint32_t weight;
    CaptureMode mode;
} CaptureSample;

/* A negative count and value take back what the same stack had before, as a free does. */
typedef struct {
    uint32_t metric;
    uint32_t tid;
    uint64_t time;
    uint32_t frame; /* The innermost one. */
    int64_t count;
    int64_t value; /* In the metric's unit. */
    uint32_t label;
} CaptureValue;

/* What the kernel has counted for the whole process so far. */
typedef struct {
    uint64_t time;
    uint64_t user_microseconds;
    uint64_t system_microseconds;
    uint64_t peak_resident_bytes;
    uint64_t collector_microseconds; /* The part of the CPU time that the writer thread used. */
    uint64_t reaped_microseconds; /* The CPU time of the descendants that have been waited for. */
} CaptureUsage;

typedef enum {
    CAPTURE_READING,
    CAPTURE_WRITING,
    CAPTURE_DIRECTION_COUNT,
} CaptureDirection;

typedef enum {
    CAPTURE_ACCESS_READ = 1 << 0,
    CAPTURE_ACCESS_WRITE = 1 << 1,
    CAPTURE_ACCESS_APPEND = 1 << 2,
} CaptureAccess;

/* The traffic is what has been added since the last record for this path. */
typedef struct {
    const char *path;
    uint32_t access;
    uint64_t largest_size;
    struct {
        uint64_t bytes;
        uint64_t calls;
        uint64_t nanoseconds;
    } traffic[CAPTURE_DIRECTION_COUNT];
} CaptureFileIo;
