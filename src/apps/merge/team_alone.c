/* For a build without MPI. */

#include "apps/command/startup.h"
#include "apps/merge/team.h"
#include "format/rank.h"

#include <glib/gi18n.h>

Team team_join(void)
{
    int rank = rank_from_environment();
    if (rank == 1)
        startup_say(_("this VProf was built without MPI, so the first process does all the work"));
    return (Team){.size = rank <= 0};
}

void team_leave(Team team)
{
}

guint64 team_sum(Team team, guint64 own)
{
    return own;
}

void team_collect(Team team, const GPtrArray *parts, void (*take)(GBytes *part, gpointer data),
                  gpointer data)
{
    for (guint i = 0; i < parts->len; i++)
        take(g_ptr_array_index(parts, i), data);
}
