#include "apps/vmon/attach.h"

#include "apps/vmon/proc.h"
#include "apps/vmon/watched.h"
#include "format/pacing.h"
#include "format/proc_text.h"
#include "model/error.h"
#include "model/text.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <unistd.h>

typedef struct {
    const char *folder;
    guint64 run_id;
    GHashTable *watched; /* By pid. */
    GHashTable *seen;    /* Every pid of the last look, so that only new ones need reading. */
} Tree;

char *attach_check(pid_t pid, GError **error)
{
    g_autofree char *status = proc_read(pid, "status", NULL);
    g_autofree char *name = proc_read(pid, "comm", NULL);
    guint64 owner = 0;
    guint64 size = 0;
    proc_keyed_number(status, "Tgid", &owner);

    if (owner == 0)
        vprof_fail(error, VPROF_ERROR_INPUT, _("there is no process %d"), pid);
    else if (owner != (guint64)pid)
        vprof_fail(error, VPROF_ERROR_INPUT, _("%d is a thread; its process is %d"), pid,
                   (int)owner);
    else if (!proc_keyed_number(status, "VmSize", &size))
        vprof_fail(error, VPROF_ERROR_INPUT, _("process %d has ended, or is part of the kernel"),
                   pid);
    else
        return text_make_printable(g_strchomp(name));
    return NULL;
}

static void watch(Tree *tree, pid_t pid, gboolean was_running)
{
    g_hash_table_insert(tree->watched, GINT_TO_POINTER(pid),
                        watched_new(pid, tree->folder, tree->run_id, was_running));
}

/* By pid: the parent of each process that has appeared since the last look. */
static GHashTable *find_newcomers(Tree *tree)
{
    g_autoptr(GArray) pids = proc_list_numbers("/proc");
    g_autoptr(GHashTable) seen_before = tree->seen;
    GHashTable *parents = g_hash_table_new(NULL, NULL);
    tree->seen = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < pids->len; i++) {
        pid_t pid = g_array_index(pids, pid_t, i);
        g_hash_table_add(tree->seen, GINT_TO_POINTER(pid));
        if (pid == getpid() || g_hash_table_contains(seen_before, GINT_TO_POINTER(pid)))
            continue;

        g_autofree char *stat = proc_read(pid, "stat", NULL);
        g_hash_table_insert(parents, GINT_TO_POINTER(pid),
                            GINT_TO_POINTER(proc_stat_number(stat, PROC_STAT_PARENT)));
    }
    return parents;
}

static void adopt_descendants(Tree *tree, gboolean were_running)
{
    g_autoptr(GHashTable) parents = find_newcomers(tree);

    /* A generation at a time. */
    for (guint before = 0; before != g_hash_table_size(tree->watched);) {
        GHashTableIter iterator;
        gpointer pid = NULL;
        gpointer parent = NULL;
        before = g_hash_table_size(tree->watched);

        g_hash_table_iter_init(&iterator, parents);
        while (g_hash_table_iter_next(&iterator, &pid, &parent)) {
            if (g_hash_table_contains(tree->watched, parent) &&
                !g_hash_table_contains(tree->watched, pid))
                watch(tree, GPOINTER_TO_INT(pid), were_running);
        }
    }
}

static gboolean update_all(Tree *tree, guint64 age, gboolean flush, GError **error)
{
    GHashTableIter iterator;
    gpointer watched = NULL;

    g_hash_table_iter_init(&iterator, tree->watched);
    while (g_hash_table_iter_next(&iterator, NULL, &watched)) {
        gboolean is_alive = watched_update(watched, age, flush);
        if (!watched_check(watched, error))
            return FALSE;
        if (!is_alive)
            g_hash_table_iter_remove(&iterator);
    }
    return TRUE;
}

/* TRUE if one of the signals came. */
static gboolean pause_for(guint64 microseconds, const sigset_t *signals)
{
    struct timespec timeout = {.tv_nsec = (long)microseconds * 1000};
    return sigtimedwait(signals, NULL, &timeout) > 0;
}

static gboolean follow(Tree *tree, GError **error)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGHUP);
    sigprocmask(SIG_BLOCK, &signals, NULL);

    gint64 start = g_get_monotonic_time();
    guint64 next_flush = 0;
    gboolean is_last = FALSE;

    for (;;) {
        guint64 age = g_get_monotonic_time() - start;
        gboolean flush = is_last || age >= next_flush;
        adopt_descendants(tree, next_flush == 0);
        if (!update_all(tree, age, flush, error))
            return FALSE;
        if (is_last || g_hash_table_size(tree->watched) == 0)
            return TRUE;

        if (flush)
            next_flush = age + pacing_flush_pause(age);
        is_last = pause_for(pacing_reading_pause(age), &signals);
    }
}

gboolean attach_watch(pid_t pid, const char *folder, guint64 run_id, GError **error)
{
    Tree tree = {folder, run_id,
                 g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)watched_free),
                 g_hash_table_new(NULL, NULL)};

    watch(&tree, pid, TRUE);
    gboolean is_written = follow(&tree, error);
    g_hash_table_unref(tree.watched);
    g_hash_table_unref(tree.seen);
    return is_written;
}
