/* Where each version of CPython keeps what we read. All offsets are in bytes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    LAYOUT_OLDEST_VERSION = 9,
    LAYOUT_NEWEST_VERSION = 14,
};

/* Which call of the interpreter's C function runs a frame. */
typedef enum {
    CALLS_ONE_FOR_EACH,   /* 3.9: nothing links them, so they are counted. */
    CALLS_LISTED,         /* 3.10: one for each frame, in a list that lies on the C stack. */
    CALLS_LISTED_AT_FLAG, /* 3.11: one of that list for the frames up to one that is flagged. */
    CALLS_AT_SHIM,        /* Later: each call puts a frame of its own on the C stack. */
} CallLinks;

typedef enum {
    LINES_BY_STARTS,   /* 3.9: co_lnotab */
    LINES_BY_RANGES,   /* 3.10: co_linetable */
    LINES_BY_LOCATIONS /* Later: co_linetable with columns */
} LineFormat;

typedef struct {
    CallLinks links;
    LineFormat line_format;
    bool has_qualified_names;

    struct {
        uint32_t finalizing;
        uint32_t interpreters;
        uint32_t gil; /* Up to 3.11; else 0. */
    } runtime;

    struct {
        uint32_t next;
        uint32_t threads;
        uint32_t gil_pointer;
    } interpreter;

    struct {
        uint32_t holder;
        uint32_t locked;
        uint32_t mutex; /* Only where a waiter uses the interpreter after it is freed; else 0. */
    } gil;

    struct {
        uint32_t next;
        uint32_t handle;
        uint32_t call;  /* The innermost of the list of calls; 0 without one. */
        uint32_t frame; /* 0 if that call has the frame. */
    } thread;

    struct {
        uint32_t previous;
        uint32_t frame;
    } call;

    struct {
        uint32_t previous;
        uint32_t code;
        uint32_t instruction;
        uint32_t kind;          /* The flag, or the owner. */
        uint32_t bytecode_copy; /* Its index where each thread has one; else 0. */
    } frame;

    struct {
        uint32_t file;
        uint32_t name;
        uint32_t first_line;
        uint32_t line_table;
        uint32_t bytecode; /* 0 where a frame has an index, and no pointer. */
        uint32_t bytecode_copies;
    } code;

    struct {
        uint32_t type;
        uint32_t length; /* Of bytes and of text alike. */
        uint32_t bytes;
        uint32_t text_state;
        uint32_t text_kind_shift;
        uint32_t ascii_text;
        uint32_t other_text;
    } object;
} Layout;

/* For 3.`minor`, whose _PyRuntime is at that address. False if we do not know it. */
bool layout_find(unsigned minor, uintptr_t runtime, Layout *layout);
