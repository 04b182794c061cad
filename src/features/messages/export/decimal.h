/* A number with a fixed count of decimals, whatever the locale. */
#pragma once

#include <glib.h>

typedef struct {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
} Decimal;

static inline Decimal decimal(double number, int decimals)
{
    const char format[] = {'%', '.', (char)('0' + decimals), 'f', '\0'};
    Decimal result;
    g_ascii_formatd(result.text, sizeof result.text, format, number);
    return result;
}
