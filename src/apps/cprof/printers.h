/* cprof's output formats: its own, and those of the features. */
#pragma once

#include "apps/command/request.h"

/* Their names, with commas between. */
char *printers_list(void);

/* NULL stands for the usual one. */
gboolean printers_check(const char *format, GError **error);

gboolean printers_print(const char *format, const Request *request, const Query *query,
                        GString *output, GError **error);
