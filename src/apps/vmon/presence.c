#include "apps/vmon/presence.h"

#include "apps/vmon/proc.h"
#include "format/proc_text.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>
#include <utime.h>

enum {
    TOUCH_SECONDS = 30,
    STALE_SECONDS = 150, /* NFS may show a time that is a minute old. */
};

struct Presence {
    char *path;
    char *host;
    GAsyncQueue *end; /* Anything in it ends the thread. */
    GThread *thread;
};

/* Equal for processes that see the same pids, which a container with its host's name does not. */
static char *describe_host(void)
{
    g_autofree char *boot = NULL;
    g_autofree char *namespace = g_file_read_link("/proc/self/ns/pid", NULL);
    g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL);
    return g_strdup_printf("%s %s %s\n", g_get_host_name(), boot != NULL ? g_strchomp(boot) : "",
                           namespace != NULL ? namespace : "");
}

/* NULL if it has ended. The start time tells apart two owners of one pid. */
static char *describe_process(const char *host, pid_t pid)
{
    g_autofree char *stat = proc_read(pid, "stat", NULL);
    if (*stat == '\0' || *proc_stat_field(stat, PROC_STAT_STATE) == 'Z')
        return NULL;
    return g_strdup_printf("%s%d %" G_GUINT64_FORMAT "\n", host, pid,
                           proc_stat_number(stat, PROC_STAT_START_TICKS));
}

static gpointer keep_touching(gpointer data)
{
    const Presence *presence = data;
    while (g_async_queue_timeout_pop(presence->end, TOUCH_SECONDS * G_TIME_SPAN_SECOND) == NULL)
        g_utime(presence->path, NULL);
    return NULL;
}

/* Signals are for the thread that passes them on to the program. */
static GThread *start_thread(Presence *presence)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    GThread *thread = g_thread_try_new("presence", keep_touching, presence, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return thread;
}

Presence *presence_begin(const char *path, GError **error)
{
    g_autofree char *host = describe_host();
    g_autofree char *text = describe_process(host, getpid());
    if (!g_file_set_contents_full(path, text != NULL ? text : "", -1, G_FILE_SET_CONTENTS_NONE,
                                  0666, error)) {
        g_unlink(path);
        return NULL;
    }

    Presence *presence = g_new(Presence, 1);
    *presence = (Presence){g_strdup(path), g_steal_pointer(&host), g_async_queue_new()};
    presence->thread = start_thread(presence);
    return presence;
}

void presence_end(Presence *presence)
{
    g_async_queue_push(presence->end, presence);
    if (presence->thread != NULL)
        g_thread_join(presence->thread);
    g_unlink(presence->path);

    g_async_queue_unref(presence->end);
    g_free(presence->host);
    g_free(presence->path);
    g_free(presence);
}

static gboolean is_present(const char *path, const Presence *own)
{
    g_autofree char *text = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL) && g_str_has_prefix(text, own->host)) {
        pid_t pid = (pid_t)proc_number(text + strlen(own->host));
        g_autofree char *running = describe_process(own->host, pid);
        return g_strcmp0(running, text) == 0;
    }

    GStatBuf other;
    GStatBuf ours;
    return g_stat(path, &other) == 0 && g_stat(own->path, &ours) == 0 &&
           ours.st_mtime - other.st_mtime < STALE_SECONDS;
}

gboolean presence_is_any_in(const char *folder, const Presence *own)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);

    for (const char *name = NULL; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (is_present(path, own))
            return TRUE;
    }
    return FALSE;
}
