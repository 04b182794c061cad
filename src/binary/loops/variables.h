/* The places in which a routine keeps integers: its general registers, the flags, and slots of its
 * stack frame. They are numbered in that order. */
#pragma once

#include "binary/loops/operation.h"

typedef guint32 Variable;

enum {
    THE_FLAGS = GENERAL_REGISTER_COUNT,
    FIRST_SLOT,
};

typedef struct {
    guint count;
    gboolean has_frame_pointer;
    Variable *slots; /* By operation: the one that it accesses, or NO_ID. */
} Variables;

Variables *variables_new(const GArray *operations);
void variables_free(Variables *variables);

/* Also beyond the slots that are told apart. */
gboolean variables_is_in_frame(const Variables *variables, const Operation *operation);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Variables, variables_free)
