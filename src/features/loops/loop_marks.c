#include "features/loops/diagnosis.h"
#include "features/loops/loops.h"
#include "model/order.h"

#include <glib/gi18n.h>

enum {
    MOST_COLUMNS = 5,
};

typedef struct {
    guint64 first;
    guint64 last;
    char *label;
    guint column;
} Bracket;

struct LoopMarks {
    GArray *brackets; /* Each comes before those inside it. */
    guint width;
};

static Bracket *bracket_at(const LoopMarks *marks, guint index)
{
    return &g_array_index(marks->brackets, Bracket, index);
}

static void clear_bracket(gpointer bracket)
{
    g_free(((Bracket *)bracket)->label);
}

static LoopMarks *loop_marks_new(void)
{
    LoopMarks *marks = g_new0(LoopMarks, 1);
    marks->brackets = g_array_new(FALSE, FALSE, sizeof(Bracket));
    g_array_set_clear_func(marks->brackets, clear_bracket);
    return marks;
}

void loop_marks_free(LoopMarks *marks)
{
    g_array_unref(marks->brackets);
    g_free(marks);
}

static int compare_brackets(gconstpointer first, gconstpointer second)
{
    const Bracket *a = first;
    const Bracket *b = second;
    return a->first != b->first ? ORDER_ASCENDING(a->first, b->first)
                                : ORDER_DESCENDING(a->last, b->last);
}

/* Each goes to the right of all that are still open. */
static LoopMarks *assign_columns(LoopMarks *marks)
{
    const Bracket *latest[MOST_COLUMNS] = {NULL};
    g_array_sort(marks->brackets, compare_brackets);

    for (guint i = 0; i < marks->brackets->len; i++) {
        Bracket *bracket = bracket_at(marks, i);
        for (guint column = 0; column < MOST_COLUMNS; column++) {
            if (latest[column] != NULL && latest[column]->last >= bracket->first)
                bracket->column = column + 1;
        }
        if (bracket->column < MOST_COLUMNS) {
            latest[bracket->column] = bracket;
            marks->width = MAX(marks->width, bracket->column + 1);
        }
    }
    return marks;
}

/* NULL for a scalar loop of which there is nothing to say. */
static char *describe(const MachineLoop *loop, Diagnosis diagnosis)
{
    const char *remark = diagnosis_remark(diagnosis);
    if (loop->vector_bits == 0 || (remark != NULL && diagnosis != DIAGNOSIS_NARROW))
        return g_strdup(remark);
    return loop->vector_bits == VECTOR_BITS_SCALABLE
               ? g_strdup(_("scalable vectors"))
               : g_strdup_printf(_("%u-bit vectors"), loop->vector_bits);
}

static gboolean begins_at(const LoopMarks *marks, guint64 position)
{
    for (guint i = 0; i < marks->brackets->len; i++) {
        if (bracket_at(marks, i)->first == position)
            return TRUE;
    }
    return FALSE;
}

LoopMarks *loop_marks_of_file(const Query *query, const char *file)
{
    const SourceLoops *loops = query_loops(query);
    LoopMarks *marks = loop_marks_new();

    /* Of the instances of a template, the costliest speaks for all. */
    for (guint i = 0; i < loops->by_cost->len && file != NULL; i++) {
        const SourceLoop *loop = source_loop_at(loops, g_array_index(loops->by_cost, guint32, i));
        if (loop->site.file != file || begins_at(marks, loop->site.line))
            continue;

        Bracket bracket = {loop->site.line, loop->last_line,
                           describe(loop->hottest, diagnosis_of(loops, loop))};
        g_array_append_val(marks->brackets, bracket);
    }
    return assign_columns(marks);
}

static void find_extents(const RoutineLoops *routine, LoopMarks *marks)
{
    for (guint i = 0; i < routine->spans->len; i++) {
        const LoopSpan *span = routine_span(routine, i);
        for (guint32 index = span->loop; index != NO_ID;
             index = routine_loop(routine, index)->parent) {
            Bracket *bracket = bracket_at(marks, index);
            bracket->first = MIN(bracket->first, span->range.start);
            bracket->last = span->range.end - 1;
        }
    }
}

LoopMarks *loop_marks_of_routine(const Query *query, FrameId frame)
{
    const SourceLoops *loops = query_loops(query);
    guint32 position = loops_find_routine(query->profile->loops, code_frame(query->code, frame));
    LoopMarks *marks = loop_marks_new();
    if (position == NO_ID)
        return marks;

    const RoutineLoops *routine = loops_routine(query->profile->loops, position);
    for (guint32 index = 0; index < routine->loops->len; index++) {
        const MachineLoop *version = routine_loop(routine, index);
        const SourceLoop *loop = source_loop_at(loops, source_loop_of(loops, position, index));
        Diagnosis diagnosis = loop->hottest == version ? diagnosis_of(loops, loop) : DIAGNOSIS_NONE;
        Bracket bracket = {G_MAXUINT64, 0, describe(version, diagnosis)};
        g_array_append_val(marks->brackets, bracket);
    }
    find_extents(routine, marks);
    return assign_columns(marks);
}

guint loop_marks_width(const LoopMarks *marks)
{
    return marks->width;
}

BracketPiece loop_marks_piece(const LoopMarks *marks, guint column, guint64 first, guint64 end)
{
    for (guint i = 0; i < marks->brackets->len && bracket_at(marks, i)->first < end; i++) {
        const Bracket *bracket = bracket_at(marks, i);
        if (bracket->column == column && bracket->last >= first)
            return BRACKET_PASSES | (bracket->first >= first ? BRACKET_BEGINS : 0) |
                   (bracket->last < end ? BRACKET_ENDS : 0);
    }
    return 0;
}

static const char *character_of(BracketPiece piece)
{
    if (piece & BRACKET_BEGINS)
        return piece & BRACKET_ENDS ? "[" : "┌";
    if (piece & BRACKET_ENDS)
        return "└";
    return piece != 0 ? "│" : " ";
}

char *loop_marks_brackets(const LoopMarks *marks, guint64 first, guint64 end)
{
    GString *text = g_string_new(NULL);
    for (guint column = 0; column < marks->width; column++)
        g_string_append(text, character_of(loop_marks_piece(marks, column, first, end)));
    return g_string_free(text, *g_strchomp(text->str) == '\0');
}

const char *loop_marks_label(const LoopMarks *marks, guint64 position)
{
    const char *label = NULL;
    for (guint i = 0; i < marks->brackets->len; i++) {
        if (bracket_at(marks, i)->first == position && bracket_at(marks, i)->label != NULL)
            label = bracket_at(marks, i)->label;
    }
    return label;
}
