/* What every one of the programs does first and last. */
#pragma once

#include <glib.h>

typedef enum {
    EXIT_DONE = 0,
    EXIT_UNUSABLE_INPUT = 1,
    EXIT_WRONG_CALL = 2,
    EXIT_REGRESSION = 3,
} ExitStatus;

/* Sets the name, the locale and the translations, and makes a limit on file sizes an error. */
void startup_init(const char *program_name);

/* The portable package has fonts of its own, since a compute node may have none. */
void startup_use_own_fonts(void);

/* From here on, words and numbers are the same in every locale. Call it before a run is loaded,
 * which is when its processes, lanes and modules get their labels. */
void startup_write_for_scripts(void);

void startup_print_version(void);

/* On standard error, after the program's name. */
void startup_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints the error, and returns the status that goes with it. */
ExitStatus startup_fail(const GError *error);
