/* Finds the table that the command line means, and prints it as CSV. */
#pragma once

#include "command/request.h"

gboolean table_printer_print(const Request *request, const Analysis *analysis, GString *output,
                             GError **error);
