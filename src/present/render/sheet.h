/* Sets a document on one sheet, for a picture. A report of many views gets several columns. */
#pragma once

#include "present/document.h"

typedef struct Sheet Sheet;

/* Measures with the canvas, and leaves marks on it. Borrows the document. */
Sheet *sheet_new(const Document *document, Canvas *scratch);
void sheet_free(Sheet *sheet);

Box sheet_bounds(const Sheet *sheet);
void sheet_draw(const Sheet *sheet, Canvas *canvas);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)
