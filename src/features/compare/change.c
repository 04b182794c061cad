#include "features/compare/change.h"

#include <glib/gi18n.h>
#include <math.h>

gboolean change_is_real(const Change *change)
{
    return fabs(change_difference(change)) > change->noise;
}

const char *change_verdict(const Change *change)
{
    if (!change_is_real(change))
        return N_("noise");
    return change_difference(change) > 0 ? N_("slower") : N_("faster");
}

char *change_format_signed(Unit unit, double difference)
{
    g_autofree char *size = unit_format(unit, fabs(difference));
    if (difference == 0)
        return g_steal_pointer(&size);
    return g_strconcat(difference > 0 ? "+" : "-", size, NULL);
}

char *change_describe(const Change *change, Unit unit)
{
    g_autofree char *amount = change_format_signed(unit, change_difference(change));
    if (change->before == 0)
        return g_strdup_printf(_("%s (new)"), amount);

    g_autofree char *share =
        change_format_signed(UNIT_SHARE, change_difference(change) / change->before);
    return g_strdup_printf("%s (%s)", amount, share);
}
