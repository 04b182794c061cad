/* Writes the merged file, which appears only once it is whole. */
#pragma once

#include <glib.h>

typedef struct MergedOutput MergedOutput;

/* Fails if `path` exists and is anything but an earlier merged file. `names_paths` are the inputs
 * that may hold sources. */
MergedOutput *merged_output_new(const char *path, const GPtrArray *names_paths, GError **error);

/* A failure shows at the end. */
void merged_output_add(MergedOutput *output, GBytes *part);

/* Works out the names of what has been added, from the programs, and adds those. It adds no
 * source: the run may have been recorded without them on purpose. */
gboolean merged_output_add_names(MergedOutput *output, GError **error);

gboolean merged_output_finish(MergedOutput *output, GError **error);

/* Removes a file that is not finished. */
void merged_output_free(MergedOutput *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MergedOutput, merged_output_free)
