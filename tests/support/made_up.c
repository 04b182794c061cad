#include "support/made_up.h"

#define READING_INTERVAL 0.05
#define PERIOD_NANOSECONDS 10000000

Profile *made_up_profile(void)
{
    Profile *profile = profile_new();
    profile_add_metric(profile, cpu_time_metric);
    code_add_module(profile->code, &(Module){.kind = MODULE_PROGRAM, .path = "/made/up"});
    return profile;
}

Process *made_up_process(Profile *profile, guint32 pid)
{
    Process *process = profile_add_process(profile, &(ProcessKey){"host", pid});
    process->executable = process->command = "up";
    process->is_complete = TRUE;
    return process;
}

static FrameId locate(Code *code, const char *name)
{
    guint letter = (guchar)name[0];
    guint64 start = 0x100 * (guint64)letter;
    FrameId id = code_add_frame(code, 0, start + g_str_hash(name) % 0x80);

    if (code_site_count(code, id) == 0) {
        FunctionId function = code_add_function(code, &(Function){name, 0, "made_up.c", letter});
        code_name_frame(code, id, &(Site){function, "made_up.c", letter}, 1);
        code_frame(code, id)->routine = (AddressRange){start, start + 0x80};
    }
    return id;
}

StackId made_up_stack(Profile *profile, const char *stack)
{
    g_auto(GStrv) names = g_strsplit(stack, ";", -1);
    StackId id = NO_ID;
    for (char **name = names; *name != NULL; name++)
        id = code_add_stack(profile->code, id, locate(profile->code, *name));
    return id;
}

void made_up_samples(Profile *profile, Process *process, const char *stack, guint hits, double time)
{
    Thread *thread = process_thread(process, process->key.pid);
    series_add(thread_series(thread, profile_metric(profile, 0), PERIOD_NANOSECONDS),
               (Sample){time, made_up_stack(profile, stack), hits});
    process_note_time(process, time);
}

void made_up_memory(Process *process, double seconds, double (*bytes_at)(double time))
{
    for (int i = 0; i * READING_INTERVAL <= seconds; i++) {
        Reading reading = {.time = i * READING_INTERVAL};
        double bytes = bytes_at(reading.time);

        reading.values[GAUGE_RESIDENT] = bytes;
        reading.values[GAUGE_ANONYMOUS] = bytes;
        reading.values[GAUGE_ALLOCATED] = bytes;
        g_array_append_val(process->readings, reading);
        process_note_time(process, reading.time);
        process_note_usage(process, 0, 0, bytes);
    }
}

Query *made_up_query(Profile *profile, const Filter *filter)
{
    g_autoptr(Filter) everything = filter_new();
    g_autoptr(GError) error = NULL;

    profile_finish(profile);
    Query *query = query_new(profile, filter != NULL ? filter : everything, &error);
    g_assert_no_error(error);
    return query;
}

FunctionId made_up_function(const Profile *profile, const char *name)
{
    for (FunctionId id = 0; id < profile->code->functions->len; id++) {
        if (strcmp(code_function(profile->code, id)->name, name) == 0)
            return id;
    }
    g_error("no function is named %s", name);
}
