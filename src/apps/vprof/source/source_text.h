/* A source file with the cost of each line and the loops in its margin, and what a line calls after
 * it. "picked" is emitted when the user moves to another line. */
#pragma once

#include "features/source/source.h"
#include "model/sources.h"
#include "query/line_profile.h"

#include <gtksourceview/gtksource.h>

/* The part of a file that is shown: all of it, unless it has many thousands of lines. */
typedef struct {
    const Query *query;
    const char *file;
    char *text;
    guint first_line;
    guint last_line;
    GArray *lines; /* ProfiledLines. */
    LoopMarks *loops;
} Excerpt;

/* Slow, and free of GTK. */
Excerpt *excerpt_new(const Query *query, const Site *around, const SourceFile *source);
void excerpt_free(Excerpt *excerpt);

#define VPROF_TYPE_SOURCE_TEXT (vprof_source_text_get_type())
G_DECLARE_FINAL_TYPE(VprofSourceText, vprof_source_text, VPROF, SOURCE_TEXT, GtkSourceView)

/* Takes over the excerpt. */
void vprof_source_text_show(VprofSourceText *self, Excerpt *excerpt);

/* NULL until there is one. */
const Excerpt *vprof_source_text_get_excerpt(VprofSourceText *self);

guint vprof_source_text_get_line(VprofSourceText *self);
void vprof_source_text_go_to_line(VprofSourceText *self, guint line);

/* After going to a line: scrolls to that height, and not to the line. */
void vprof_source_text_scroll_instead(VprofSourceText *self, double scroll);

/* Of the margin's columns, in the text's font. */
char *vprof_source_text_get_titles(VprofSourceText *self);
