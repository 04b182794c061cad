#include "support/harness.h"

#include "programs/work.h"

#include <glib/gstdio.h>
#include <math.h>
#include <sys/wait.h>

#define LOG_NAME ".work-log"

static void run_in_scratch_folder(gconstpointer test)
{
    g_autofree char *before = g_get_current_dir();
    g_autofree char *folder = g_dir_make_tmp("vprof-test-XXXXXX", NULL);
    g_assert_nonnull(folder);
    g_assert_no_errno(g_chdir(folder));

    ((void (*)(void))test)();

    g_autofree char *quoted = g_shell_quote(folder);
    g_assert_no_errno(g_chdir(before));
    shell_ok("rm -rf %s", quoted);
}

void test_add(const char *path, void (*test)(void))
{
    g_test_add_data_func(path, (gconstpointer)test, run_in_scratch_folder);
}

static Outcome *run_formatted(const char *format, va_list arguments, gboolean must_succeed)
    G_GNUC_PRINTF(1, 0);

static Outcome *run_formatted(const char *format, va_list arguments, gboolean must_succeed)
{
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    const char *words[] = {"bash", "-o", "pipefail", "-c", command, NULL};
    Outcome *outcome = g_new0(Outcome, 1);
    g_autoptr(GError) error = NULL;
    int status = 0;

    g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &outcome->output,
                 &outcome->errors, &status, &error);
    g_assert_no_error(error);
    outcome->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);

    /* A sanitizer's exit status could pass for the one that a test expects. */
    if ((must_succeed && outcome->status != 0) || strstr(outcome->errors, "Sanitizer") != NULL ||
        strstr(outcome->errors, "runtime error:") != NULL)
        g_error("%s\nended with %d:\n%s%s", command, outcome->status, outcome->output,
                outcome->errors);
    return outcome;
}

Outcome *shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Outcome *outcome = run_formatted(format, arguments, FALSE);
    va_end(arguments);
    return outcome;
}

void shell_ok(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    outcome_free(run_formatted(format, arguments, TRUE));
    va_end(arguments);
}

char *shell_output(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autoptr(Outcome) outcome = run_formatted(format, arguments, TRUE);
    va_end(arguments);
    return g_steal_pointer(&outcome->output);
}

Outcome *shell_logging_work(const char *command)
{
    shell_ok("rm -f " LOG_NAME " && truncate -s %zu " LOG_NAME, sizeof(WorkLog));
    return shell("export WORK_LOG=$PWD/" LOG_NAME "; %s", command);
}

/* Over all entries if `function` is NULL. */
static WorkLogEntry sum_entries(const char *function)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(LOG_NAME, FALSE, NULL);
    g_assert_nonnull(file);
    const WorkLog *log = (const void *)g_mapped_file_get_contents(file);
    g_assert_cmpuint(log->count, <=, WORK_LOG_ENTRIES);

    WorkLogEntry sum = {0};
    for (guint i = 0; i < log->count; i++) {
        if (function == NULL || strcmp(log->entries[i].function, function) == 0) {
            sum.planned += log->entries[i].planned;
            sum.taken += log->entries[i].taken;
        }
    }
    return sum;
}

double work_seconds(const char *function)
{
    double seconds = sum_entries(function).taken;
    if (seconds <= 0)
        g_error("no work was logged in %s", function != NULL ? function : "the program");
    return seconds;
}

double work_seconds_in_all(void)
{
    return work_seconds(NULL);
}

double work_overrun(void)
{
    WorkLogEntry sum = sum_entries(NULL);
    return sum.taken - sum.planned;
}

void assert_wrong_calls(const char *program, const WrongCall *calls, gsize count)
{
    for (gsize i = 0; i < count; i++) {
        g_autoptr(Outcome) outcome = shell("%s %s", program, calls[i].arguments);
        g_assert_cmpint(outcome->status, ==, calls[i].status);
        assert_contains(outcome->errors, calls[i].message);
    }
}

void outcome_free(Outcome *outcome)
{
    g_free(outcome->output);
    g_free(outcome->errors);
    g_free(outcome);
}

void write_file(const char *path, const char *text)
{
    /* GLib 2.74 would leave the tail of a longer file. */
    g_remove(path);
    g_assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, NULL));
}

char *read_file(const char *path)
{
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

guint count_lines(const char *text)
{
    guint count = 0;
    for (; *text != '\0'; text++)
        count += *text == '\n';
    return count;
}

void assert_contains_at(const char *place, const char *text, const char *part)
{
    if (text == NULL || strstr(text, part) == NULL)
        g_error("%s: '%s' is not in:\n%s", place, part, text != NULL ? text : "(nothing)");
}

void assert_near_at(const char *place, double value, double expected, double tolerance)
{
    if (!(fabs(value - expected) <= tolerance))
        g_error("%s is %g, not %g within %g", place, value, expected, tolerance);
}

void test_skip(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_test_skip(reason);
}

char *outside_data(const char *name)
{
    g_autofree char *path =
        g_build_filename(g_getenv("VPROF_SOURCE"), "..", "shared", "data", name, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_canonicalize_filename(path, NULL);

    test_skip("%s, which other software wrote, is not beside the checkout", name);
    return NULL;
}
