/* Lays a document's blocks out down a column, on pages or on one long sheet. */
#pragma once

#include "present/document.h"

typedef struct Typesetter Typesetter;

struct Typesetter {
    Canvas *canvas;
    Box column; /* Infinitely high on a sheet. */
    double y;
    guint most_rows; /* Of any table; 0 for as many as its block has. */

    /* For pages; NULL on a sheet. */
    void (*turn_page)(Typesetter *typesetter);
    void (*mark_section)(Typesetter *typesetter, const char *title);
    gpointer data;
};

/* These begin at `y`, and leave it below what they have set. */
void typesetter_set_title(Typesetter *typesetter, const Document *document);
void typesetter_set_blocks(Typesetter *typesetter, const Document *document, guint first,
                           guint end);
