#include "load/progress.h"

gboolean progress_update(const Progress *progress, double fraction, const char *activity,
                         GError **error)
{
    if (progress == NULL)
        return TRUE;
    if (progress->report != NULL)
        progress->report(fraction, activity, progress->data);
    return !g_cancellable_set_error_if_cancelled(progress->cancellable, error);
}
