#include "import/perf/perf_data_reader.h"

#include "import/perf/perf_script_reader.h"
#include "model/error.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "PERFILE2"
#define SWAPPED_MAGIC "2ELIFREP"

/* In the folder that "perf record --threads" makes. */
#define HEADER_FILE "data"
#define FIRST_SAMPLES_FILE "data.0"

enum {
    MAGIC_SIZE = sizeof MAGIC - 1,
    LONGEST_COMPLAINT = 300,
};

typedef void (*LineReader)(gpointer reader, char *line);

static gboolean recognises(const Input *head)
{
    return head->size >= MAGIC_SIZE && (memcmp(head->bytes, MAGIC, MAGIC_SIZE) == 0 ||
                                        memcmp(head->bytes, SWAPPED_MAGIC, MAGIC_SIZE) == 0);
}

static gboolean read_output(GSubprocess *perf, GCancellable *cancellable, LineReader read_line,
                            gpointer reader)
{
    g_autoptr(GDataInputStream) lines = g_data_input_stream_new(g_subprocess_get_stdout_pipe(perf));

    for (char *line = NULL;
         (line = g_data_input_stream_read_line(lines, NULL, cancellable, NULL)) != NULL;) {
        read_line(reader, line);
        g_free(line);
    }
    if (g_cancellable_is_cancelled(cancellable))
        g_subprocess_force_exit(perf);
    return g_subprocess_wait_check(perf, NULL, NULL);
}

static gboolean fail_with_complaint(const Input *input, int complaints, GError **error)
{
    char text[LONGEST_COMPLAINT + 1] = "";
    G_GNUC_UNUSED gssize size = pread(complaints, text, LONGEST_COMPLAINT, 0);

    g_autofree char *printable = text_make_printable(g_strstrip(text));
    return vprof_fail(error, VPROF_ERROR_INPUT, _("%s: perf could not read all of it: %s"),
                      input->path, *printable != '\0' ? printable : _("it gave no reason"));
}

static gboolean run_perf(const Input *input, const char *const *words, LineReader read_line,
                         gpointer reader, GError **error)
{
    /* A file, because a pipe that nobody reads would stall perf. The launcher closes it. */
    int complaints = memfd_create("perf", MFD_CLOEXEC);
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_subprocess_launcher_take_stderr_fd(launcher, complaints);
    g_subprocess_launcher_setenv(launcher, "LC_ALL", "C", TRUE);

    g_autoptr(GSubprocess) perf = g_subprocess_launcher_spawnv(launcher, words, NULL);
    if (perf == NULL)
        return vprof_fail(
            error, VPROF_ERROR_INPUT,
            _("%s: reading this file needs the program perf, which is not installed. Install it, "
              "or run \"perf script\" on a machine that has it, and open the output"),
            input->path);
    return read_output(perf, input->cancellable, read_line, reader) ||
           fail_with_complaint(input, complaints, error);
}

/* "054b23b4a3... /home/me/solver" */
static void read_build_id(gpointer build_ids, char *line)
{
    const char *id = strsep(&line, " ");
    if (line != NULL && *id != '\0')
        g_hash_table_insert(build_ids, g_strdup(g_strchug(line)), g_strdup(id));
}

static gboolean has_named_function(const Code *code, ModuleId module)
{
    for (FunctionId id = 0; id < code->functions->len; id++) {
        if (code_function(code, id)->module == module && !code_function(code, id)->is_nameless)
            return TRUE;
    }
    return FALSE;
}

/* perf is silent about a rebuild. Without a build id it takes the new build's names, and with one
 * it gives none, unless it has kept a copy of the old. */
static void check_module(const Input *input, const struct stat *recording, Profile *profile,
                         ModuleId id)
{
    Module *module = code_module(profile->code, id);
    struct stat file;
    if (module->path[0] != '/' || stat(module->path, &file) != 0)
        return;

    gboolean is_newer = file.st_mtime > recording->st_mtime;
    if (is_newer && (module->build_id == NULL || !has_named_function(profile->code, id)))
        profile_warn(profile, "changed-module",
                     _("%s is newer than %s. If it was rebuilt after the run, the names are wrong"),
                     module->path, input->path);

    /* Compressed and piped recordings have no build ids. This is the file that perf has named. */
    if (!is_newer && module->build_id == NULL) {
        module->file_size = file.st_size;
        module->file_mtime = file.st_mtime;
    }
}

/* The file, or the folder in which it is only the header. */
static char *path_for_perf(const Input *input)
{
    g_autofree char *path = g_canonicalize_filename(input->path, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *samples = g_build_filename(folder, FIRST_SAMPLES_FILE, NULL);

    if (strcmp(text_base_name(path), HEADER_FILE) == 0 && g_file_test(samples, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&folder);
    return g_steal_pointer(&path);
}

static gboolean read_perf_data(const Input *input, Profile *profile, GError **error)
{
    struct stat recording;
    if (stat(input->path, &recording) != 0)
        return vprof_fail(error, VPROF_ERROR_INPUT, "%s: %s", input->path, g_strerror(errno));

    /* perf reads a colleague's file only if told to. Otherwise this ends the list of words. */
    const char *force = recording.st_uid != geteuid() ? "--force" : NULL;
    g_autofree char *path = path_for_perf(input);
    g_autoptr(GHashTable) build_ids =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    /* With the build ids we find lines and inlined calls ourselves, which takes perf minutes. */
    const char *list[] = {"perf", "buildid-list", "--input", path, force, NULL};
    run_perf(input, list, read_build_id, build_ids, NULL);

    const char *print[] = {"perf",        "script",   "--input",
                           path,          "--header", "--show-mmap-events",
                           "--fields",    "+pid",     "--show-lost-events",
                           "--no-inline", force,      NULL};
    ModuleId first_module = profile->code->modules->len;
    g_autoptr(PerfScript) script = perf_script_new(input, profile, build_ids);
    g_autoptr(GError) failure = NULL;
    gboolean is_whole = run_perf(input, print, (LineReader)perf_script_read_line, script, &failure);

    if (!perf_script_finish(script, NULL))
        return is_whole ? vprof_fail(error, VPROF_ERROR_INPUT, _("%s: perf finds no samples in it"),
                                     input->path)
                        : vprof_fail(error, VPROF_ERROR_INPUT, "%s", failure->message);
    if (!is_whole)
        profile_warn(profile, "damaged", "%s", failure->message);
    for (ModuleId id = first_module; id < profile->code->modules->len; id++)
        check_module(input, &recording, profile, id);
    return TRUE;
}

const Format perf_data_format = {recognises, read_perf_data, .is_foreign = TRUE,
                                 .opens_file_itself = TRUE};
