/* Lays a document's blocks out down a column, on pages or on one long sheet. */
#pragma once

#include "report/document.h"

typedef struct Typesetter Typesetter;

struct Typesetter {
    Canvas *canvas;
    Box column; /* Infinitely high on a sheet. */
    double y;

    /* For pages; NULL on a sheet. */
    void (*turn_page)(Typesetter *typesetter);
    void (*mark_section)(Typesetter *typesetter, const char *title);
    gpointer data;
};

/* Leaves `y` below the last block. */
void typesetter_set(Typesetter *typesetter, const Document *document);
