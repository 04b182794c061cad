/* What has been sent to each lane and not yet received by it, over time. */

#include "charts/trace/displays.h"

#include "charts/trace/bands.h"

#include <glib/gi18n.h>
#include <math.h>

#define ROW_GAP 5.0
#define THINNEST_SPACED_ROW 12.0
#define LEAST_VISIBLE_SHARE 0.06

typedef struct {
    Stage stage;
    Measure measure;
    GPtrArray *series; /* By row. */
    double peak;
} Queues;

static void fill_columns(gconstpointer data, guint row, BandColumn *columns, guint count)
{
    const Queues *self = data;

    for (guint i = 0; i < count && self->peak > 0; i++) {
        double peak =
            steps_peak_between(self->series->pdata[row], bands_column_start(&self->stage, i, count),
                               bands_column_start(&self->stage, i + 1, count));
        columns[i].shares[0] = peak > 0 ? fmax(peak / self->peak, LEAST_VISIBLE_SHARE) : 0;
    }
}

static void draw(Chart *chart, Canvas *canvas)
{
    Queues *self = (Queues *)chart;
    Stage *stage = &self->stage;
    g_autofree char *peak = unit_format(measure_unit(self->measure), self->peak);
    g_autofree char *note = g_strdup_printf(_("A full row is %s"), peak);
    KeyEntry key = {0, self->measure == MEASURE_BYTES ? _("Data not yet received")
                                                      : _("Messages not yet received")};
    stage_lay_out_rows(stage, canvas, stage_draw_key(stage, canvas, &key, 1, note));

    double height = stage_row_height(stage);
    gboolean is_spaced = height >= THINNEST_SPACED_ROW;
    double thickness = is_spaced ? floor(height - ROW_GAP) : ceil(height);
    bands_draw(stage, canvas, thickness, fill_columns, self);

    for (guint row = 0; is_spaced && row < stage->tally->lanes->len; row++) {
        double y = round(stage_row_middle(stage, row) - thickness / 2) + thickness;
        canvas_line(canvas, (Point){chart->plot.x, y}, (Point){box_right(chart->plot), y},
                    canvas->theme->other);
    }
    stage_draw_time(stage, canvas);
}

static guint32 item_at(Chart *chart, Point point)
{
    return stage_lane_at((Stage *)chart, point);
}

static Readout *read_out(Chart *chart, Point point)
{
    const Queues *self = (Queues *)chart;
    const Stage *stage = &self->stage;
    guint32 row = stage_row_at(stage, chart->plot, point);
    if (row == NO_ID)
        return NULL;

    g_autofree char *moment = scene_format_time(stage->scene, stage_time_at(stage, point.x));
    Readout *readout =
        readout_new(g_strdup_printf(_("%s at %s"), tally_lane(stage->tally, row)->label, moment));
    stage_add_level(stage, readout, self->series->pdata[row], point.x, self->measure);
    return readout;
}

static void take_series(Queues *self, GPtrArray *series)
{
    self->series = series;
    self->peak = 0;
    for (guint row = 0; row < series->len; row++)
        self->peak = fmax(self->peak, ((const Steps *)series->pdata[row])->peak);
}

static void queues_free(Chart *chart)
{
    g_ptr_array_unref(((Queues *)chart)->series);
    g_free(chart);
}

Chart *queues_new(const Analysis *analysis, Scene *scene, GPtrArray *lengths)
{
    static const ChartKind kind = {draw, item_at, read_out, stage_step, .free = queues_free};

    Queues self = {stage_base(&kind, analysis, scene, PICKS_LANE, TRUE), MEASURE_MESSAGES};
    take_series(&self, g_ptr_array_ref(lengths));
    return g_memdup2(&self, sizeof self);
}

void queues_set_measure(Chart *chart, Measure measure)
{
    Queues *self = (Queues *)chart;
    if (measure == self->measure)
        return;

    g_ptr_array_unref(self->series);
    self->measure = measure;
    take_series(self, pending_by_receiver(self->stage.tally, measure));
}
