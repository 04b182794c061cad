#include "apps/vmon/run_folder.h"

#include "apps/vmon/recorded_files.h"
#include "model/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>
#include <utime.h>

/* Holds the id of the run whose files are in the folder itself. */
#define OWNER_FILE ".vmon-run"

/* Whoever has made it may move runs and change the owner. Making a folder is the one step that is
 * atomic on every cluster file system. */
#define TURN_FOLDER ".vmon-turn"

/* In a run's notes, which are named as the owner file and its id. */
#define JOINED_FOLDER "joined"   /* An entry for each rank that has ever taken part. */
#define RUNNING_FOLDER "running" /* A Presence for each that still does. */
#define PLACE_FILE "place"       /* The name of its subfolder, if it is in one. */

#define WAIT_MICROSECONDS 20000
#define ABANDONED_TURN_MICROSECONDS (90 * G_TIME_SPAN_SECOND)
#define WAIT_FOR_RANKS_MICROSECONDS (10 * G_TIME_SPAN_SECOND)

static gboolean fail_at(const char *path, GError **error)
{
    return vprof_fail(error, VPROF_ERROR_OUTPUT, "%s: %s", path, g_strerror(errno));
}

static gboolean make_folders(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 || fail_at(path, error);
}

/* NULL if there is no such file, or it holds more than a name. */
static char *read_name(const char *folder, const char *file)
{
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_autofree char *name = NULL;
    g_file_get_contents(path, &name, NULL, NULL);

    gboolean is_name = name != NULL && name[strspn(name, G_CSET_a_2_z G_CSET_DIGITS "-")] == '\0';
    return is_name ? g_steal_pointer(&name) : NULL;
}

static gboolean write_name(const char *folder, const char *file, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, file, NULL);
    return g_file_set_contents_full(
        path, name, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666,
        error);
}

static char *id_of(const Job *job)
{
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x", job->run_id);
}

static char *notes_of(const char *top, const char *id)
{
    return g_strdup_printf("%s/" OWNER_FILE "-%s", top, id);
}

static char *entry_of(const char *notes, const char *list, const Job *job)
{
    return g_strdup_printf("%s/%s/%d", notes, list, MAX(job->rank, 0));
}

static gboolean is_running(const char *notes, const Presence *own)
{
    g_autofree char *running = g_build_filename(notes, RUNNING_FOLDER, NULL);
    return presence_is_any_in(running, own);
}

gboolean run_folder_has_recording(const char *path)
{
    g_autoptr(GPtrArray) names = recorded_files_list(path, 1);
    return names->len > 0;
}

/* Leaves its name in the notes of the run that it is for, so that late ranks find it. */
static char *make_subfolder(const char *top, const char *stem, const char *notes, GError **error)
{
    for (guint number = 1;; number++) {
        g_autofree char *name = g_strdup_printf("%s-%u", stem, number);
        g_autofree char *subfolder = g_build_filename(top, name, NULL);

        if (g_mkdir(subfolder, 0777) == 0) {
            gboolean is_noted =
                access(notes, W_OK) != 0 || write_name(notes, PLACE_FILE, name, error);
            return is_noted ? g_steal_pointer(&subfolder) : NULL;
        }
        if (errno != EEXIST) {
            fail_at(subfolder, error);
            return NULL;
        }
    }
}

static gboolean move_earlier_run(RunFolder *folder, const char *top, const char *notes,
                                 GError **error)
{
    g_autofree char *turn = g_build_filename(top, TURN_FOLDER, NULL);
    g_autoptr(GPtrArray) names = recorded_files_list(top, G_MAXUINT);
    if (names->len == 0)
        return TRUE;

    folder->earlier = make_subfolder(top, "earlier", notes, error);
    for (guint i = 0; folder->earlier != NULL && i < names->len; i++) {
        g_autofree char *from = g_build_filename(top, names->pdata[i], NULL);
        g_autofree char *to = g_build_filename(folder->earlier, names->pdata[i], NULL);
        if (g_rename(from, to) != 0)
            return fail_at(from, error);
        g_utime(turn, NULL);
    }
    return folder->earlier != NULL;
}

/* NULL if the run has none yet. */
static char *find_place(const RunFolder *folder, const char *top, const char *id)
{
    g_autofree char *subfolder = read_name(folder->notes, PLACE_FILE);
    if (subfolder != NULL)
        return g_build_filename(top, subfolder, NULL);

    g_autofree char *owner = read_name(top, OWNER_FILE);
    return g_strcmp0(owner, id) == 0 ? g_strdup(top) : NULL;
}

static char *make_place(RunFolder *folder, const char *top, const char *id, GError **error)
{
    /* Another rank may have finished between our look and our turn. */
    char *place = find_place(folder, top, id);
    if (place != NULL)
        return place;

    g_autofree char *owner = read_name(top, OWNER_FILE);
    g_autofree char *owners_notes = notes_of(top, owner != NULL ? owner : "");
    folder->gives_way = is_running(owners_notes, folder->presence);
    if (folder->gives_way)
        return make_subfolder(top, "later", folder->notes, error);

    gboolean is_ours = move_earlier_run(folder, top, owners_notes, error) &&
                       write_name(top, OWNER_FILE, id, error);
    return is_ours ? g_strdup(top) : NULL;
}

/* One that shows no progress was left by a vmon that was killed. */
static gboolean wait_for_end_of_turn(const char *turn, GError **error)
{
    gint64 since = g_get_monotonic_time();
    time_t touched = 0;

    for (GStatBuf status; g_lstat(turn, &status) == 0; g_usleep(WAIT_MICROSECONDS)) {
        if (status.st_mtime != touched)
            since = g_get_monotonic_time();
        touched = status.st_mtime;

        if (g_get_monotonic_time() - since > ABANDONED_TURN_MICROSECONDS && g_rmdir(turn) != 0 &&
            errno != ENOENT)
            return fail_at(turn, error);
    }
    return TRUE;
}

/* We are present by now, so no turn that begins later moves our run. */
static char *agree_on_place(RunFolder *folder, const char *top, const char *id, GError **error)
{
    g_autofree char *turn = g_build_filename(top, TURN_FOLDER, NULL);

    while (wait_for_end_of_turn(turn, error)) {
        char *place = find_place(folder, top, id);
        if (place != NULL)
            return place;

        if (g_mkdir(turn, 0777) == 0) {
            place = make_place(folder, top, id, error);
            g_rmdir(turn);
            return place;
        }
        if (errno != EEXIST) {
            fail_at(top, error);
            break;
        }
        g_usleep(WAIT_MICROSECONDS);
    }
    return NULL;
}

/* A launch makes several runs if its ranks are scripts, and its name may come round again. Each
 * rank takes part in each run once, so all count them alike. Returns the folder. */
static char *join_run(const char *given, const char *program, Job *job, char **previous_notes,
                      GError **error)
{
    for (;; job_next_run(job)) {
        g_autofree char *top = given != NULL ? g_strdup(given) : job_default_folder(job, program);
        if (!make_folders(top, error))
            return NULL;
        if (!job->is_shared)
            return g_steal_pointer(&top);

        g_autofree char *id = id_of(job);
        g_autofree char *notes = notes_of(top, id);
        g_autofree char *entry = entry_of(notes, JOINED_FOLDER, job);
        g_autofree char *list = g_path_get_dirname(entry);
        if (!make_folders(list, error))
            return NULL;

        int file = open(entry, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0) {
            close(file);
            return g_steal_pointer(&top);
        }
        if (errno != EEXIST) {
            fail_at(entry, error);
            return NULL;
        }
        g_free(*previous_notes);
        *previous_notes = g_steal_pointer(&notes);
    }
}

/* Ranks leave one run at about one time, and the next should not give way to the last of them. */
static void wait_for_other_ranks(const char *notes, const Job *job, const Presence *own)
{
    g_autofree char *entry = entry_of(notes, RUNNING_FOLDER, job);
    gint64 deadline = g_get_monotonic_time() + WAIT_FOR_RANKS_MICROSECONDS;

    if (g_file_test(entry, G_FILE_TEST_EXISTS))
        return;
    while (is_running(notes, own) && g_get_monotonic_time() < deadline)
        g_usleep(WAIT_MICROSECONDS);
}

RunFolder *run_folder_enter(const char *given, const char *program, Job *job, GError **error)
{
    g_autofree char *previous_notes = NULL;
    g_autofree char *top = join_run(given, program, job, &previous_notes, error);
    if (top == NULL)
        return NULL;

    g_autofree char *id = id_of(job);
    g_autoptr(RunFolder) folder = g_new0(RunFolder, 1);
    folder->notes = notes_of(top, id);
    folder->is_shared = job->is_shared;

    g_autofree char *entry = entry_of(folder->notes, RUNNING_FOLDER, job);
    g_autofree char *list = g_path_get_dirname(entry);
    if (g_mkdir_with_parents(list, 0777) != 0) {
        fail_at(top, error);
        return NULL;
    }
    folder->presence = presence_begin(entry, error);
    if (folder->presence == NULL)
        return NULL;

    if (given != NULL && previous_notes != NULL)
        wait_for_other_ranks(previous_notes, job, folder->presence);
    folder->path = agree_on_place(folder, top, id, error);
    return folder->path != NULL && make_folders(folder->path, error) ? g_steal_pointer(&folder)
                                                                     : NULL;
}

void run_folder_leave(RunFolder *folder)
{
    g_clear_pointer(&folder->presence, presence_end);

    /* Nobody comes late to a run of one vmon. */
    if (!folder->is_shared) {
        g_autofree char *running = g_build_filename(folder->notes, RUNNING_FOLDER, NULL);
        g_autofree char *place = g_build_filename(folder->notes, PLACE_FILE, NULL);
        g_rmdir(running);
        g_unlink(place);
        g_rmdir(folder->notes);
    }

    g_free(folder->notes);
    g_free(folder->earlier);
    g_free(folder->path);
    g_free(folder);
}
