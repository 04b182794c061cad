/* A line of a PICL trace, in the old format or the new, as numbers. */
#pragma once

#include "import/trace/imported_trace.h"

enum {
    PICL_MOST_VALUES = 8, /* No event that matters has more. */
};

typedef enum {
    PICL_NOT_A_RECORD,
    PICL_OLD,
    PICL_NEW,
} PiclVersion;

typedef struct {
    PiclVersion version;
    int type;
    int event; /* Only in the new format. */
    double time;
    Address node;
    gint64 values[PICL_MOST_VALUES];
    guint value_count;
    const char *problem; /* Why it is no record; untranslated. */
} PiclLine;

PiclLine picl_line_parse(const char *text);

/* The new format's other records are definitions and statistics. */
gboolean picl_line_is_event(const PiclLine *line);

/* The types of records: negative in the new format, and positive in the old. */
typedef enum {
    PICL_EXIT = -4,
    PICL_ENTRY = -3,
    PICL_SEND = 4,
    PICL_RECEIVE = 6,
    PICL_RECEIVE_BLOCKING = 7,
    PICL_RECEIVE_WAKING = 8,
    PICL_SYNC = 10,
    PICL_COMPUTATION_STATISTICS = 11,
    PICL_CLOSE = 13,
    PICL_TRACE_EXIT = 19,
    PICL_BLOCK_BEGIN = 20,
    PICL_BLOCK_END = 21,
    PICL_LAST_TYPE = 24,
} PiclType;

/* Each adds the line's events to the task. They return what is wrong, untranslated, or NULL. */
const char *picl_old_read(ImportedTrace *imported, Task *task, const PiclLine *line);
const char *picl_new_read(ImportedTrace *imported, Task *task, const PiclLine *line,
                          guint *skipped_count);

#define PICL_TOO_FEW_VALUES N_("the record has too few values for its event")
