#include "features/hotspots/routine_marks.h"

#include <math.h>

#define NARROWEST_NAMED_BLOCK 44.0
#define WIDEST_FLAG 200.0
#define FLAG_GAP 10.0
#define FLAG_ROW_HEIGHT 16.0

enum {
    MOST_FLAGS = 10,
};

/* Of no width if the routine is out of view. */
static Box block_of(const HitRoutine *routine, Box band, const Viewport *viewport)
{
    double left = viewport_x(viewport, band, (double)routine->range.start);
    double right = viewport_x(viewport, band, (double)routine->range.end);
    if (right <= band.x || left >= box_right(band))
        return (Box){0};

    left = fmax(left, band.x);
    return (Box){left, band.y, fmax(fmin(right, box_right(band)) - left, 1), band.height};
}

static const char *name_of(const Hits *hits, const HitRoutine *routine)
{
    return code_function(hits->query->code, routine->function)->name;
}

static void draw_block(Canvas *canvas, Box block, const char *name, Colour colour)
{
    /* A gap shows where one routine ends and the next begins. */
    if (block.width > 4)
        block.width -= 1;
    canvas_fill(canvas, block, colour);
    if (block.width < NARROWEST_NAMED_BLOCK)
        return;

    Colour ink = colour_for_text_on(colour);
    TextStyle style = {.size = SMALL_TEXT_SIZE,
                       .alignment = ALIGN_CENTRE,
                       .colour = &ink,
                       .max_width = block.width - 8};
    canvas_text(canvas, (Point){block.x + block.width / 2, block.y + block.height / 2}, name,
                style);
}

void routine_marks_draw_band(Canvas *canvas, Box band, const Hits *hits, const Viewport *viewport)
{
    canvas_fill(canvas, band, canvas->theme->panel);

    /* The coloured ones go on top, where many routines share a pixel. */
    for (int pass = 0; pass < 2; pass++) {
        double covered = band.x; /* Routines that add no whole pixel to this are left out. */
        for (guint i = 0; i < hits->routines->len; i++) {
            const HitRoutine *routine = &g_array_index(hits->routines, HitRoutine, i);
            Box block = block_of(routine, band, viewport);
            if (box_right(block) < covered + 1)
                continue;

            ColourIndex colour = query_function_colour(hits->query, routine->function);
            if ((colour != COLOUR_OTHER) == (pass == 1)) {
                draw_block(canvas, block, name_of(hits, routine),
                           theme_series(canvas->theme, colour));
                covered = box_right(block);
            }
        }
    }
}

/* At most MOST_FLAGS, costliest first. */
static GPtrArray *costliest_in_view(const Hits *hits, const Viewport *viewport)
{
    GPtrArray *best = g_ptr_array_new();

    for (guint i = 0; i < hits->routines->len; i++) {
        HitRoutine *routine = &g_array_index(hits->routines, HitRoutine, i);
        if ((double)routine->range.end <= viewport->from ||
            (double)routine->range.start >= viewport->to)
            continue;

        guint place = best->len;
        while (place > 0 &&
               ((HitRoutine *)best->pdata[place - 1])->cost.weight < routine->cost.weight)
            place--;
        if (place < MOST_FLAGS) {
            g_ptr_array_insert(best, (int)place, routine);
            g_ptr_array_set_size(best, (int)MIN(best->len, MOST_FLAGS));
        }
    }
    return best;
}

typedef struct {
    Box label;
    double pole; /* Where its line goes down. */
} Flag;

static gboolean pole_crosses(const Flag *upper, const Flag *lower)
{
    return upper->label.y < lower->label.y && upper->pole > lower->label.x - 3 &&
           upper->pole < box_right(lower->label) + 3;
}

static gboolean is_free(const GArray *flags, const Flag *flag)
{
    for (guint i = 0; i < flags->len; i++) {
        const Flag *placed = &g_array_index(flags, Flag, i);
        gboolean overlaps = placed->label.y == flag->label.y &&
                            flag->label.x < box_right(placed->label) + FLAG_GAP &&
                            placed->label.x < box_right(flag->label) + FLAG_GAP;
        if (overlaps || pole_crosses(placed, flag) || pole_crosses(flag, placed))
            return FALSE;
    }
    return TRUE;
}

/* Tries each row from the lowest up, with the label over its pole, left of it and right of it. */
static gboolean find_place(const GArray *flags, Box strip, Flag *flag)
{
    static const double shifts[] = {0.5, 1, 0};

    for (int row = 1; row * FLAG_ROW_HEIGHT <= strip.height; row++) {
        for (gsize i = 0; i < G_N_ELEMENTS(shifts); i++) {
            double x = flag->pole - shifts[i] * flag->label.width;
            flag->label.x = fmax(strip.x, fmin(x, box_right(strip) - flag->label.width));
            flag->label.y = box_bottom(strip) - row * FLAG_ROW_HEIGHT;
            if (is_free(flags, flag))
                return TRUE;
        }
    }
    return FALSE;
}

void routine_marks_draw_flags(Canvas *canvas, Box strip, Box plot, const Hits *hits,
                              const Viewport *viewport)
{
    static const double dashes[] = {1, 3};
    static const TextStyle style = {.size = SMALL_TEXT_SIZE, .max_width = WIDEST_FLAG};

    g_autoptr(GPtrArray) routines = costliest_in_view(hits, viewport);
    g_autoptr(GArray) flags = g_array_new(FALSE, FALSE, sizeof(Flag));

    for (guint i = 0; i < routines->len; i++) {
        const HitRoutine *routine = g_ptr_array_index(routines, i);
        Box block = block_of(routine, strip, viewport);
        double width = canvas_text_width(canvas, name_of(hits, routine), style);
        Flag flag = {{.width = width, .height = FLAG_ROW_HEIGHT}, block.x + block.width / 2};
        gboolean is_named_in_band = block.width >= fmax(width + 10, NARROWEST_NAMED_BLOCK + 1);
        if (is_named_in_band || !find_place(flags, strip, &flag))
            continue;

        g_array_append_val(flags, flag);
        canvas_text(canvas, (Point){flag.label.x, flag.label.y + FLAG_ROW_HEIGHT / 2},
                    name_of(hits, routine), style);
        cairo_set_dash(canvas->cr, dashes, G_N_ELEMENTS(dashes), 0);
        canvas_line(canvas, (Point){flag.pole, box_bottom(flag.label)},
                    (Point){flag.pole, box_bottom(plot)}, canvas->theme->dim_text);
        cairo_set_dash(canvas->cr, NULL, 0, 0);
    }
}
