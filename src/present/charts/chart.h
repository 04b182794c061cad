/* What all charts have in common. The window and every export draw them by the same call. */
#pragma once

#include "present/charts/playhead.h"
#include "present/charts/readout.h"

typedef struct Chart Chart;

typedef enum {
    CHART_STEP_LEFT,
    CHART_STEP_RIGHT,
    CHART_STEP_UP,
    CHART_STEP_DOWN,
} ChartStep;

/* One bar of a flame graph. */
typedef struct {
    guint depth;
    double from; /* Shares of the whole width. */
    double to;
    Colour colour; /* In the light theme. */
    FunctionId function;
    Cost cost;
} ChartBar;

/* All but `draw` go by where things were last drawn. */
typedef struct {
    void (*draw)(Chart *chart, Canvas *canvas);

    /* The id of what is there, as the chart's table knows it, or NO_ID. */
    guint32 (*item_at)(Chart *chart, Point point);

    /* NULL if nothing is there. */
    Readout *(*read_out)(Chart *chart, Point point);

    /* For the keyboard: moves the selection and the pointer. */
    void (*step)(Chart *chart, ChartStep step);

    /* May be NULL. Brings the selected item into view. */
    void (*reveal)(Chart *chart);

    /* May be NULL. Fills the view with the selected item's surroundings. */
    void (*zoom_to_selection)(Chart *chart);

    void (*free)(Chart *chart);

    /* May be NULL. Marks what has `text` in its name; an empty text ends that. */
    void (*search)(Chart *chart, const char *text);

    /* May be NULL. The ChartBars of a flame graph, for a web page that zooms it. */
    GArray *(*list_bars)(Chart *chart);
} ChartKind;

struct Chart {
    const ChartKind *kind;
    const Query *query;
    Box bounds;
    double smallest_height;
    guint32 selected;
    gboolean has_pointer;
    Point pointer;

    /* For charts whose level axis zooms; `viewport` is otherwise NULL. */
    Viewport *viewport;
    Viewport *upright_viewport; /* Likewise, for one that zooms both ways. It counts downwards. */
    gboolean has_axis_of_cost;  /* More data stretches it, where it would lengthen one of time. */
    Box plot;

    /* For one of several charts that follow one time cursor; otherwise NULL. These share their
     * selection too: one function tells the others of it, and one takes theirs. */
    Playhead *playhead;
    void (*share_selection)(Chart *chart);
    void (*adopt_selection)(Chart *chart);
};

/* For the kinds. */
Chart chart_base(const ChartKind *kind, const Query *query);
void chart_point_at(Chart *chart, Point point);

void chart_free(Chart *chart);

/* Draws at the origin, with the read-out if there is a pointer. */
void chart_draw(Chart *chart, Canvas *canvas, double width, double height);

void chart_select(Chart *chart, guint32 item);

/* NULL without a pointer, or with nothing under it. */
Readout *chart_read_out(Chart *chart);

/* Around the pointer, if there is one. */
void chart_zoom(Chart *chart, double factor);
void chart_reset_zoom(Chart *chart);

/* Moves what is drawn by so many pixels. */
void chart_drag(Chart *chart, Point distance);

/* FALSE if the chart cannot, or nothing is selected. */
gboolean chart_zoom_to_selection(Chart *chart);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chart, chart_free)
