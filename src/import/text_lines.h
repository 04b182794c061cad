/* Splits text into numbered lines, whichever system ended them. */
#pragma once

#include "import/formats.h"

enum {
    TEXT_MAX_LINE_LENGTH = 1024 * 1024,
};

typedef struct {
    const char *next;
    const char *end;
    GString *line;
    guint number;
    gboolean is_terminated; /* A last line without its end may have been cut. */
    gboolean is_too_long;   /* It is then left empty. */
} TextLines;

void text_lines_init(TextLines *lines, const Input *input);
void text_lines_clear(TextLines *lines);

/* FALSE at the end of the text. */
gboolean text_lines_advance(TextLines *lines);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TextLines, text_lines_clear)
