/* Reads a text file line by line, without libc's streams. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* The line has lost its end, and may be changed. False stops the reading. */
typedef bool (*LineVisitor)(char *line, void *data);

/* Starts at `offset`, and returns where the first line begins that has not been visited. A last
 * line without an end is left for later, unless the file `is_finished`. One of over 8 KiB is cut.
 */
off_t file_lines_visit(int descriptor, off_t offset, bool is_finished, LineVisitor visit,
                       void *data);

/* Reads a number in hexadecimal, with or without 0x, after any blanks. NULL gives NULL; so does a
 * text that has none. Returns what follows it. */
char *file_lines_take_hexadecimal(char *text, unsigned long *value);
