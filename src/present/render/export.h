/* Writes a document as a paged PDF, a web page, or one PNG or SVG picture. It needs no display. */
#pragma once

#include "present/document.h"

/* The name's ending chooses the format. */
gboolean export_check_name(const char *path, GError **error);
gboolean export_is_for_browser(const char *path);

/* If it fails, an earlier file of that name stays as it was. model/draft.h says who can read it. */
gboolean export_document(const Document *document, const char *path, GError **error);

/* "a4" or "letter", in any case. For any other name, the locale's. */
Paper export_paper_named(const char *name);

/* The name of the paper that the locale has. */
const char *export_usual_paper(void);

/* The two halves of an export. The slower second one no longer needs the document. */
typedef struct Drawing Drawing;
Drawing *drawing_new(const Document *document, const char *path);
gboolean drawing_write(Drawing *drawing, const char *path, GError **error);
void drawing_free(Drawing *drawing);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Drawing, drawing_free)
