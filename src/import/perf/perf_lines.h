/* Takes apart the lines that "perf script" prints. The results point into the line, which is cut
 * up for them. */
#pragma once

#include <glib.h>

/* "solver 123/125 [001] 17.25: 250000 cpu-clock: ..." */
typedef struct {
    const char *command;
    guint32 pid; /* The thread's id where perf has printed only that. */
    guint32 tid;
    double time;       /* NAN if it is not there. */
    guint64 period;    /* 0 if it is not there. */
    const char *event; /* "" if it is not there. */
    char *rest;
} PerfHeading;

/* "4005b1 main+0x1d (/home/me/solver)" */
typedef struct {
    guint64 address;
    guint64 offset;     /* Into the routine; 0 if it is not there. */
    const char *symbol; /* NULL if perf does not know it. */
    const char *module; /* NULL if it is not there. */
    gboolean is_inlined;
} PerfFrame;

/* "PERF_RECORD_MMAP2 1/1: [0x400000(0x1000) @ 0 ...]: r-xp /home/me/solver" */
typedef struct {
    guint32 pid;
    guint64 start;
    guint64 size;
    guint64 file_offset;
    const char *path;
} PerfMapping;

/* For a line without indentation, where a word such as "add" or "dd" must not pass for an address.
 */
gboolean perf_is_plainly_frame(const char *line);

/* Each leaves the line as it is when it returns FALSE. */
gboolean perf_parse_heading(char *line, PerfHeading *heading);
gboolean perf_parse_frame(char *line, PerfFrame *frame);
gboolean perf_parse_mapping(const char *line, PerfMapping *mapping);

/* "  solver.c:42", which follows a frame if perf was asked for lines. `*file` is NULL if perf does
 * not know it. */
gboolean perf_parse_source(char *line, const char **file, guint *number, gboolean *is_inlined);
