/* What the charts of a trace are built on: a key at the top, and for most a row for each lane, the
 * time axis and the cursor. */
#pragma once

#include "charts/chart.h"
#include "charts/trace/scene.h"

typedef struct {
    Chart chart;
    const Tally *tally;
    Scene *scene;
    Picks picks;
} Stage;

typedef struct {
    ColourIndex colour;
    const char *label;
} KeyEntry;

enum {
    COLOUR_BUSY = COLOUR_WORKING,
    COLOUR_OVERHEAD = COLOUR_IN_MPI,
    COLOUR_PICKED = 2,
    COLOUR_CRITICAL = 8,
    COLOUR_UNMATCHED = 6,
};

#define STAGE_RIGHT_MARGIN 18.0

/* If `is_over_time`, it zooms with the scene. */
Stage stage_base(const ChartKind *kind, const Analysis *analysis, Scene *scene, Picks picks,
                 gboolean is_over_time);

/* For a chart that owns nothing else. */
void stage_free(Chart *chart);

ColourIndex state_colour(State state);

/* Fills in STATE_COUNT entries, and returns that number. */
guint stage_key_of_states(KeyEntry *entries);

/* With a dim note at the right, if there is one and it fits. Returns where the plot may begin. */
double stage_draw_key(const Stage *stage, Canvas *canvas, const KeyEntry *entries, guint count,
                      const char *note);

/* Places the plot below `top`, and draws the lanes' labels beside it. */
void stage_lay_out_rows(Stage *stage, Canvas *canvas, double top);

/* The axis and the cursor, over whatever has been plotted. */
void stage_draw_time(const Stage *stage, Canvas *canvas);

/* For rows in a place of the caller's. Outside it there is only NO_ID. */
double stage_label_width(const Stage *stage, Canvas *canvas, double height);
void stage_draw_labels(const Stage *stage, Canvas *canvas, Box rows);
guint32 stage_row_at(const Stage *stage, Box rows, Point point);

/* The lane whose row or label is there, or NO_ID. */
LaneId stage_lane_at(const Stage *stage, Point point);

/* Left and right move the cursor, and up and down pick a lane. */
void stage_step(Chart *chart, ChartStep direction);

/* What the lane is doing at that time. */
Readout *stage_read_out_lane(const Stage *stage, LaneId lane, double time);

/* Its name, its caller and its line, as far as they are known. */
void stage_add_site(Readout *readout, const char *label, const TraceSite *site);

/* How its time in the whole range divides. */
Readout *stage_read_out_sums(const Stage *stage, LaneId lane);

/* The level at `x`, and that pixel's peak if it is higher. */
void stage_add_level(const Stage *stage, Readout *readout, const Steps *steps, double x,
                     Measure measure);

/* As "1.24 s (38.0%)". */
char *stage_format_part(double seconds, double whole);

static inline double stage_x(const Stage *stage, double time)
{
    return viewport_x(&stage->scene->time, stage->chart.plot, time);
}

static inline double stage_time_at(const Stage *stage, double x)
{
    return viewport_value(&stage->scene->time, stage->chart.plot, x);
}

static inline double stage_row_height(const Stage *stage)
{
    return stage->chart.plot.height / stage->tally->lanes->len;
}

static inline double stage_row_middle(const Stage *stage, guint row)
{
    return stage->chart.plot.y + (row + 0.5) * stage_row_height(stage);
}
