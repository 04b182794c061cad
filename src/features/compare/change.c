#include "features/compare/change.h"

#include <glib/gi18n.h>

Change change_new(double before, double after, double error)
{
    return (Change){before, after, error,
                    hypot(error, CHANGE_RUN_TO_RUN_SHARE * fmax(before, after))};
}

gboolean change_is_real(const Change *change)
{
    return fabs(change_difference(change)) > change->noise;
}

gboolean change_exceeds(const Change *change, double share)
{
    return change_difference(change) > fmax(share * change->before, change->error);
}

const char *change_verdict(const Change *change, Unit unit)
{
    if (!change_is_real(change))
        return N_("noise");
    if (unit == UNIT_BYTES)
        return change_difference(change) > 0 ? N_("larger") : N_("smaller");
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

char *change_tell(const Change *change, const char *title, Unit unit)
{
    g_autofree char *before = unit_format(unit, change->before);
    g_autofree char *after = unit_format(unit, change->after);
    g_autofree char *difference = change_describe(change, unit);
    /* Translators: the first is a measure, such as "CPU time". */
    return g_strdup_printf(_("The %s went from %s to %s: %s."), title, before, after, difference);
}
