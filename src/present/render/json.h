/* Renders tables as JSON: an object for each row, with plain numbers, and null for an empty cell.
 */
#pragma once

#include "present/document.h"

#include <json-glib/json-glib.h>

/* By the table's fields. */
JsonArray *json_of_list(const Table *table);

/* An object for each of the document's tables: its name, its heading, and its rows with the
 * columns that CSV has. */
JsonArray *json_of_tables(const Document *document);
