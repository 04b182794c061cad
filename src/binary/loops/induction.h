/* How the values of a loop change from one iteration to the next. */
#pragma once

#include "binary/loops/evaluation.h"

/* A value that is made of others changes as the last of their kinds does. */
typedef enum {
    CHANGE_NONE,
    CHANGE_BY_STEP,
    CHANGE_COMPUTED, /* Some other function of the iteration's number. */
    CHANGE_LOADED,
    CHANGE_UNKNOWN,
} ChangeKind;

typedef struct {
    ChangeKind kind;
    Value step; /* Its symbols do not change. */
} Change;

typedef struct {
    Evaluation *evaluation;
    Change *changes; /* By symbol. */
    gboolean has_recurrence;
    gboolean has_sum;
} Induction;

Induction *induction_new(const FlowGraph *graph, const Variables *variables, guint32 loop);
void induction_free(Induction *induction);

Change induction_change(const Induction *induction, const Value *value);

/* Whether an address is an offset from a pointer, and each iteration takes the next pointer of an
 * array: rows[j][i], where j counts. */
gboolean induction_is_in_next_row(const Induction *induction, const Value *address);
