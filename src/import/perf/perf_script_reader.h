/* Reads what "perf script" prints. */
#pragma once

#include "import/formats.h"

extern const Format perf_script_format;

/* For text that comes a line at a time. */
typedef struct PerfScript PerfScript;

/* `build_ids` holds hexadecimal ids by path, and may be NULL. All three are borrowed. */
PerfScript *perf_script_new(const Input *input, Profile *profile, GHashTable *build_ids);
void perf_script_free(PerfScript *script);

/* Cuts up the line. NULL stands for one that was too long. */
void perf_script_read_line(PerfScript *script, char *line);

/* Fails if there was no sample. */
gboolean perf_script_finish(PerfScript *script, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PerfScript, perf_script_free)
