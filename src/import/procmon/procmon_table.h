/* Reads the column names and rows of a procmon file, also after a spreadsheet has saved it. */
#pragma once

#include "format/procmon_format.h"
#include "model/gauge.h"

typedef struct {
    char separator;  /* A space stands for any run of blanks. */
    GArray *columns; /* The ProcmonColumn of each field, or -1. NULL before the names are read. */
} ProcmonTable;

void procmon_table_clear(ProcmonTable *table);

/* FALSE if the line is not the one with the column names. */
gboolean procmon_table_read_names(ProcmonTable *table, const char *line);

gboolean procmon_table_read_row(const ProcmonTable *table, const char *line, Reading *reading,
                                GError **error);

/* Takes a decimal point or a decimal comma. */
gboolean procmon_parse_decimal(const char *text, double *value);
