/* The tokens of ASCII SDDF. White space and comments between them are skipped. */
#pragma once

#include "import/trace/imported_trace.h"

typedef struct {
    ImportedTrace *imported; /* Is told of what is wrong. */
    const char *next;
    const char *end;
    guint line;
} SddfScanner;

typedef struct {
    double real;
    gint64 whole;
} SddfNumber;

/* Starts at the first line that SDDF can begin with; the scanner is at its end if there is none. */
SddfScanner sddf_scanner_over(const Input *input, ImportedTrace *imported);

/* The next token's first character, or NUL at the end. */
char sddf_peek(SddfScanner *scanner);
gboolean sddf_is_at_end(SddfScanner *scanner);

/* Takes the text if it comes next, in any letter case. */
gboolean sddf_accept(SddfScanner *scanner, const char *text);

/* The rest stop the imported trace, and return FALSE, if something else comes next. */
gboolean sddf_complain(SddfScanner *scanner, const char *expected);
gboolean sddf_expect(SddfScanner *scanner, const char *text);
gboolean sddf_take_number(SddfScanner *scanner, SddfNumber *number);
gboolean sddf_take_word(SddfScanner *scanner);
gboolean sddf_skip_past(SddfScanner *scanner, const char *text);

/* Appends it, without a NUL. `length` is what the file says that it has, or -1. */
gboolean sddf_take_string(SddfScanner *scanner, gint64 length, GString *text);
