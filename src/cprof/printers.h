/* The table of what --format prints. */
#pragma once

#include "command/request.h"

typedef gboolean (*Printer)(const Request *request, const Analysis *analysis, GString *output,
                            GError **error);

/* The first of the table if `format` is NULL. */
Printer printer_named(const char *format, GError **error);

/* As "text, json, csv". */
char *printers_list(void);
