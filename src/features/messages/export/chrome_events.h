/* Streams the events of Chrome's format, of which there can be too many for a tree of JSON nodes.
 */
#pragma once

#include "query/query.h"

#include <stdio.h>

typedef struct {
    const Query *query;
    FILE *output;
    GHashTable *quoted_texts;
    gboolean has_events;
    guint32 track_count;
} Chrome;

/* Pids can repeat across hosts, so processes and tracks are numbered anew. */
typedef struct {
    guint32 process;
    guint32 number;
} Track;

/* As a JSON string. `text` must outlive the writing. */
const char *chrome_quote(Chrome *chrome, const char *text);

/* Opens an event's object, for the caller to add members to and to close. */
void chrome_begin_event(Chrome *chrome, char phase, Track track, const char *name, double time);
void chrome_begin_slice(Chrome *chrome, Track track, const char *category, const char *name,
                        double from, double to);

void chrome_name_process(Chrome *chrome, guint process_index);
Track chrome_add_track(Chrome *chrome, guint process_index, const char *name);

/* The parts of the file. */
void chrome_write_samples(Chrome *chrome, guint process_index);
void chrome_write_lanes(Chrome *chrome);
