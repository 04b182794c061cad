#include "binary/loops/value.h"

static gint64 add_product(gint64 sum, gint64 first, gint64 second)
{
    return (gint64)((guint64)sum + (guint64)first * (guint64)second);
}

gboolean value_add(Value *sum, const Value *part, gint64 factor)
{
    Value result = {add_product(sum->constant, part->constant, factor)};
    guint in_sum = 0;
    guint in_part = 0;

    while (in_sum < sum->count || in_part < part->count) {
        SymbolId of_sum = in_sum < sum->count ? sum->terms[in_sum].symbol : G_MAXUINT32;
        SymbolId of_part = in_part < part->count ? part->terms[in_part].symbol : G_MAXUINT32;
        Term term = {MIN(of_sum, of_part)};

        if (of_sum == term.symbol)
            term.factor = sum->terms[in_sum++].factor;
        if (of_part == term.symbol)
            term.factor = add_product(term.factor, part->terms[in_part++].factor, factor);
        if (term.factor == 0)
            continue;
        if (result.count == MOST_TERMS)
            return FALSE;
        result.terms[result.count++] = term;
    }
    *sum = result;
    return TRUE;
}

gboolean value_has_same_terms(const Value *first, const Value *second)
{
    if (first->count != second->count)
        return FALSE;

    for (guint i = 0; i < first->count; i++) {
        if (first->terms[i].symbol != second->terms[i].symbol ||
            first->terms[i].factor != second->terms[i].factor)
            return FALSE;
    }
    return TRUE;
}

gint64 value_factor_of(const Value *value, SymbolId symbol)
{
    for (guint i = 0; i < value->count; i++) {
        if (value->terms[i].symbol == symbol)
            return value->terms[i].factor;
    }
    return 0;
}
