/* The brackets that show loops beside source lines and beside instructions. */
#pragma once

#include "query/query.h"

typedef struct LoopMarks LoopMarks;

/* Their positions are the lines of the file. Only loops with any cost are marked. */
LoopMarks *loop_marks_of_file(const Query *query, const char *file);

/* Their positions are addresses in the routine that holds the frame. */
LoopMarks *loop_marks_of_routine(const Query *query, FrameId frame);
void loop_marks_free(LoopMarks *marks);

/* The number of columns, the outermost loops' first; 0 if there are no loops. */
guint loop_marks_width(const LoopMarks *marks);

typedef enum {
    BRACKET_PASSES = 1 << 0,
    BRACKET_BEGINS = 1 << 1,
    BRACKET_ENDS = 1 << 2,
} BracketPiece;

/* What a column has for the positions from `first` up to `end`; 0 for nothing. */
BracketPiece loop_marks_piece(const LoopMarks *marks, guint column, guint64 first, guint64 end);

/* All columns as text, such as "│┌". NULL outside every loop. */
char *loop_marks_brackets(const LoopMarks *marks, guint64 first, guint64 end);

/* Of the innermost loop that begins there, as "128-bit vectors" or "strided access". NULL if none
 * does.
 */
const char *loop_marks_label(const LoopMarks *marks, guint64 position);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LoopMarks, loop_marks_free)
