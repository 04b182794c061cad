/* The few lines that the collector prints. They are not translated, because gettext would touch
 * the program's locale. Signal-safe. */
#pragma once

/* Joins the parts, up to a NULL, into one line on standard error. Not for the scribe. */
void warning_print(const char *const parts[]);

/* The scribe has no standard error, so it leaves its first failure here. */
void warning_defer_file_error(const char *path, int error_number);
void warning_print_deferred(void);
