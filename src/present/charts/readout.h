/* The box of names and values that follows the pointer. */
#pragma once

#include "present/charts/canvas.h"

typedef struct {
    char *title;
    GArray *rows;
} Readout;

/* Takes over the title, and below each value. */
Readout *readout_new(char *title);
void readout_free(Readout *readout);

void readout_add(Readout *readout, const char *label, char *value);
void readout_add_coloured(Readout *readout, ColourIndex colour, const char *label, char *value);

/* Beside the pointer, and inside `bounds`. */
void readout_draw(const Readout *readout, Canvas *canvas, Point pointer, Box bounds);

/* For screen readers. */
char *readout_as_text(const Readout *readout);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Readout, readout_free)
