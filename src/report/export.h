/* Writes a document as a paged PDF, or as one PNG or SVG picture. It needs no display. */
#pragma once

#include "report/document.h"

/* The name's ending chooses the format. */
gboolean export_check_name(const char *path, GError **error);

/* If it fails, an earlier file of that name stays as it was. */
gboolean export_document(const Document *document, const char *path, GError **error);
