#include "model/units.h"

#include <glib/gi18n.h>
#include <math.h>

#define KIB 1024.0

/* Seconds are easier to compare with each other, until they take five digits. */
#define MOST_SHOWN_SECONDS 9999.5

static const UnitScale hours = {3600, "h"};

static const UnitScale time_scales[] = {{1e-9, "ns"}, {1e-6, "µs"}, {1e-3, "ms"}, {1, "s"}};

static const UnitScale size_scales[] = {
    {1, "B"},
    {KIB, "KiB"},
    {KIB * KIB, "MiB"},
    {KIB * KIB * KIB, "GiB"},
    {KIB * KIB * KIB * KIB, "TiB"},
};

static UnitScale largest_fitting(const UnitScale *scales, gsize count, double value)
{
    /* Whatever would be rounded to four digits moves up a scale. */
    gsize index = 0;
    while (index + 1 < count && fabs(value) >= 999.5 * scales[index].size)
        index++;
    return scales[index];
}

UnitScale unit_scale_for(Unit unit, double value)
{
    switch (unit) {
    case UNIT_SECONDS:
        if (fabs(value) >= MOST_SHOWN_SECONDS)
            return hours;
        return largest_fitting(time_scales, G_N_ELEMENTS(time_scales), value == 0 ? 1 : value);
    case UNIT_BYTES:
    case UNIT_BYTES_PER_SECOND:
        return largest_fitting(size_scales, G_N_ELEMENTS(size_scales), value);
    case UNIT_SHARE:
        return (UnitScale){0.01, "%"};
    default:
        return (UnitScale){1, ""};
    }
}

static int decimals_for_three_digits(double value)
{
    if (value == 0 || fabs(value) >= 99.95)
        return 0;
    return fabs(value) >= 9.995 ? 1 : 2;
}

char *unit_format(Unit unit, double value)
{
    UnitScale scale = unit_scale_for(unit, value);
    double scaled = value / scale.size;
    int decimals = decimals_for_three_digits(scaled);

    switch (unit) {
    case UNIT_SECONDS:
        return g_strdup_printf("%'.*f %s", decimals, scaled, scale.symbol);
    case UNIT_BYTES:
        return g_strdup_printf("%.*f %s", scale.size == 1 ? 0 : decimals, scaled, scale.symbol);
    case UNIT_BYTES_PER_SECOND:
        return g_strdup_printf("%.*f %s/s", scale.size == 1 ? 0 : decimals, scaled, scale.symbol);
    case UNIT_SHARE:
        /* Translators: a percentage, such as "12.5%". */
        return g_strdup_printf(_("%.1f%%"), scaled);
    default:
        /* The weights of folded stacks need not be whole, and may all be less than 1. */
        if (value != floor(value) && decimals > 0)
            return g_strdup_printf("%.3g", value);
        return g_strdup_printf("%'.0f", value);
    }
}

char *unit_format_moment(double time, double step)
{
    static const double finest_step = 1e-9;

    UnitScale scale = unit_scale_for(UNIT_SECONDS, time);
    double scaled = time / scale.size;
    int needed = time == 0 ? 0 : (int)ceil(-log10(fmax(step, finest_step) / scale.size) - 1e-6);
    return g_strdup_printf("%'.*f %s", MAX(needed, decimals_for_three_digits(scaled)), scaled,
                           scale.symbol);
}

/* With no length to set the precision, the start keeps the digits that it was given. */
static char *format_open_range(double from)
{
    UnitScale scale = unit_scale_for(UNIT_SECONDS, from);
    g_autofree char *start = g_strdup_printf("%'g %s", from / scale.size, scale.symbol);
    return g_strdup_printf(_("from %s on"), start);
}

char *unit_format_time_range(double from, double to)
{
    static const double steps_in_a_range = 10;

    if (isinf(to))
        return format_open_range(from);

    g_autofree char *start = unit_format_moment(from, (to - from) / steps_in_a_range);
    g_autofree char *end = unit_format_moment(to, (to - from) / steps_in_a_range);
    return g_strdup_printf(_("from %s to %s"), start, end);
}
