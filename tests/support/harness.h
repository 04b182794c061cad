/* Gives each test an empty working folder, and runs commands as a user would. */
#pragma once

#include <gio/gio.h>

void test_add(const char *path, void (*test)(void));

typedef struct {
    int status; /* The exit status, or 128 plus the signal. */
    char *output;
    char *errors;
} Outcome;

/* Through bash, with the built programs and those of tests/programs in the PATH. */
Outcome *shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Fails the test unless the command succeeds. */
void shell_ok(const char *format, ...) G_GNUC_PRINTF(1, 2);
char *shell_output(const char *format, ...) G_GNUC_PRINTF(1, 2);

typedef struct {
    const char *arguments;
    int status;
    const char *message; /* A part of what it prints on standard error. */
} WrongCall;

void assert_wrong_calls(const char *program, const WrongCall *calls, gsize count);

/* As shell(), and the programs of tests/programs log what they read from their own CPU clocks.
 * The questions below are about the latest such command. */
Outcome *shell_logging_work(const char *command);

/* The CPU time of each WORK_FOR in functions of that name, over all threads and processes. The test
 * fails if there was none. */
double work_seconds(const char *function);
double work_seconds_in_all(void);

/* By how much all the work together took longer than planned. */
double work_overrun(void);

/* For a value that is not the whole of one function's work, and so has only a share in the overrun.
 */
#define assert_worked(value, planned, tolerance)                                                   \
    assert_near(value, (planned) + work_overrun() / 2, (tolerance) + work_overrun() / 2)

void outcome_free(Outcome *outcome);

void test_skip(const char *format, ...) G_GNUC_PRINTF(1, 2);

void write_file(const char *path, const char *text);
char *read_file(const char *path);
guint count_lines(const char *text);

/* The path of a file that other software wrote. NULL, with the test skipped, if it is absent. */
char *outside_data(const char *name);

#define assert_contains(text, part) assert_contains_at(G_STRLOC, (text), (part))
void assert_contains_at(const char *place, const char *text, const char *part);

#define assert_near(value, expected, tolerance)                                                    \
    assert_near_at(G_STRLOC ": " #value, (value), (expected), (tolerance))
void assert_near_at(const char *place, double value, double expected, double tolerance);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)
