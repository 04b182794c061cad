/* The few lines that the collector prints. They are not translated, because gettext would touch
 * the program's locale. Signal-safe.
 *
 * They are held back until warning_print_pending(), because the writer thread has no standard
 * error, and because a job of a thousand processes should hear of a bad setting once. */
#pragma once

#include <stdbool.h>

/* Before any other. Nothing is printed once standard error is another file than it is now. */
void warning_note_stream(void);

void warning_note_bad_setting(const char *variable, const char *value);
bool warning_has_settings(void);

/* For when an earlier process or program has had the same settings, and has spoken. */
void warning_forget_settings(void);

/* Only the first is kept. `path` must stay valid. */
void warning_note_file_error(const char *folder, const char *name, int error_number);

/* Not for the writer thread. */
void warning_print_pending(void);
void warning_print(const char *text);
void warning_print_parts(const char *const parts[]); /* Ended by NULL. */
