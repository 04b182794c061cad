/* Reads a number as programs write it, several times faster than strtod(), and to the same value.
 * A large text file has a hundred million. */
#pragma once

#include <float.h>
#include <glib.h>

/* Moves past digits and, if it may, a point and more digits. Up to 15 of them are exact, and so is
 * then the quotient; FALSE for more, or for none. */
static inline gboolean plain_number_take(const char **text, gboolean may_have_point, double *value)
{
    const char *start = *text;
    const char *next = start;
    guint64 digits = 0;
    double scale = 1;

    for (; g_ascii_isdigit(*next); next++)
        digits = 10 * digits + (*next - '0');
    if (*next == '.' && may_have_point && next > start) {
        for (next++; g_ascii_isdigit(*next); next++) {
            digits = 10 * digits + (*next - '0');
            scale *= 10;
        }
    }

    *text = next;
    *value = scale > 1 ? (double)digits / scale : (double)digits;
    return next > start && next - start <= DBL_DIG;
}
