/* Finds the Pythons of this machine, and runs the scripts of tests/programs/python under them. */
#pragma once

#include "support/compile.h"
#include "support/json_report.h"

#define DEBIAN_PYTHON "/usr/bin/python3"
#define SCRIPTS PROGRAMS "python/"
#define SCENARIO SCRIPTS "scenarios.py "

/* Adds the test once for the system's Python, and once for each version that we know. It is skipped
 * for one that is not in $VPROF_TEST_PYTHONS, a list of folders, nor in pyenv or the PATH. */
void test_add_for_each_python(const char *path, void (*test)(const char *python));

/* NULL, with the test skipped, if there is no such version. */
char *find_python(const char *version);

/* False, with the test skipped, if it cannot import the module. */
gboolean python_has(const char *python, const char *module);

void build_kernels(void);

/* Records into the folder "run". What the script prints is kept for script_seconds(). */
Report *record_python(const char *vmon_options, const char *python, const char *arguments);

/* The CPU time that the latest script has read from its own clock for this piece of work. */
double script_seconds(const char *name);

/* The count of the folded stacks of "run" that match a regular expression. */
double stacks_matching(const char *cprof_options, const char *pattern);
