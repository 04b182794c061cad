/* An integer that is known as a constant plus multiples of symbols. Sums wrap around. */
#pragma once

#include <glib.h>

typedef guint32 SymbolId;

enum {
    MOST_TERMS = 6,
};

typedef struct {
    SymbolId symbol;
    gint64 factor; /* Never 0. */
} Term;

typedef struct {
    gint64 constant;
    guint count;
    Term terms[MOST_TERMS]; /* In the order of their symbols. */
} Value;

/* Adds `part` times `factor`. FALSE, with `sum` as it was, if that has too many terms. */
gboolean value_add(Value *sum, const Value *part, gint64 factor);

/* Whether they differ by a constant at most. */
gboolean value_has_same_terms(const Value *first, const Value *second);

/* 0 if it does not have the symbol. */
gint64 value_factor_of(const Value *value, SymbolId symbol);

static inline Value value_of_symbol(SymbolId symbol)
{
    return (Value){0, 1, {{symbol, 1}}};
}

static inline gboolean value_equals(const Value *first, const Value *second)
{
    return first->constant == second->constant && value_has_same_terms(first, second);
}

static inline guint64 magnitude_of(gint64 number)
{
    return number < 0 ? -(guint64)number : (guint64)number;
}
