/* Reads the "# key: value" lines by which a procmon file says whose it is. */
#pragma once

#include "model/profile.h"

/* Values by lower-case key. */
typedef GHashTable ProcmonNotes;

ProcmonNotes *procmon_notes_new(void);

/* FALSE if the line is not a comment. */
gboolean procmon_notes_read_line(ProcmonNotes *notes, const char *line);

/* FALSE if the key is absent or its value is no number. */
gboolean procmon_notes_number(ProcmonNotes *notes, const char *key, double *value);

/* Finds or adds the process that the notes describe. NULL if they lack its pid. */
Process *procmon_notes_make_process(ProcmonNotes *notes, Profile *profile);
