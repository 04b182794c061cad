#include "apps/vmon/settings.h"

#include "format/rank.h"
#include "format/run_layout.h"

GStrv settings_add(GStrv environment, const Options *options, const Job *job, const char *folder)
{
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *real = realpath(folder, NULL);
    g_autofree char *id = g_strdup_printf("%" G_GINT64_MODIFIER "x", job->run_id);
    g_autofree char *rate = g_strdup_printf("%d", options->rate);
    g_autofree char *threshold = g_strdup_printf("%d", options->threshold);

    char storage[NAME_MAX];
    Buffer rank = BUFFER_OVER(storage);
    rank_add_setting(&rank, (JobRank){job->rank, job->rank_count}, environment);

    /* What is NULL stays as the user may have set it. */
    const char *const settings[][2] = {
        {RUN_VARIABLE_FOLDER, real != NULL ? real : absolute},
        {RUN_VARIABLE_ID, id},
        {RUN_VARIABLE_RANK, buffer_as_text(&rank)},
        {RUN_VARIABLE_RATE, options->rate > 0 ? rate : NULL},
        {RUN_VARIABLE_EVENTS, options->events},
        {RUN_VARIABLE_THRESHOLD, options->threshold > 0 ? threshold : NULL},
        {RUN_VARIABLE_COUNT, options->counted},
        {RUN_VARIABLE_TRIGGER, options->trigger},
        {RUN_VARIABLE_START, options->start},
        {RUN_VARIABLE_STOP, options->stop},
        {RUN_VARIABLE_TIME_EVERY_CALL, options->times_every_call ? "1" : NULL},
        {RUN_VARIABLE_HEAP, options->profiles_heap ? NULL : "0"},
        {RUN_VARIABLE_INCLUDE, options->included},
        {RUN_VARIABLE_EXCLUDE, options->excluded},
        {RUN_VARIABLE_BLOCKED, options->omits_blocked ? "0" : NULL},
        {RUN_VARIABLE_PYTHON, options->omits_python ? "0" : NULL},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(settings); i++) {
        if (settings[i][1] != NULL)
            environment = g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE);
    }

    /* Julia then keeps the names of its code where we can read them. It writes no file for that. */
    return g_environ_setenv(environment, "ENABLE_GDBLISTENER", "1", FALSE);
}
