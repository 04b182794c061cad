/* Finds the table that the command line means, and prints it as CSV. */
#pragma once

#include "apps/command/request.h"

gboolean table_printer_print(const Request *request, const Query *query, GString *output,
                             GError **error);
