/* The slow part of the source view: finds the line, reads the file and disassembles, as a job for
 * the background. What is on screen already is not made again. */
#pragma once

#include "apps/vprof/source/source_text.h"
#include "present/tables/table.h"

typedef struct {
    const Query *query;
    Site site; /* Without a file, the routine's hottest line is meant. */
    gboolean jumps;
    gboolean wants_disassembly;
    char *further_folder; /* To search for sources from now on, or NULL. */

    Excerpt shown; /* Only its file and its range of lines may be used. */
    Frame shown_routine;
} SourceQuestion;

typedef struct {
    Site site;
    gboolean jumps; /* As it was asked. */
    GString *problems;
    gboolean can_be_found; /* Another folder could mend them. */

    gboolean has_source;
    char *path;          /* To show. */
    char *editable_path; /* NULL unless the file is on this machine. */
    Excerpt *excerpt;    /* NULL if the one that is shown will do. */

    FrameId frame;      /* The instruction to select, or NO_ID for no disassembly. */
    Table *disassembly; /* NULL if the one that is shown will do. */
} SourceAnswer;

/* From a SourceQuestion to a SourceAnswer. It does not fail. */
gpointer source_lookup(gpointer input, GError **error);

void source_question_free(gpointer question);
void source_answer_free(gpointer data);
