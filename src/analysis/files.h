/* I/O per file, over the processes that the filter keeps and over their whole lives. */
#pragma once

#include "analysis/analysis.h"

typedef struct Files {
    gboolean were_watched;
    GArray *uses; /* The most time first. */
    FileUse total;
    FileUse remainder; /* What the kernel counted beyond that. It has no times. */
} Files;

Files *files_new(const Analysis *analysis);
void files_free(Files *files);

static inline const FileUse *files_use(const Files *files, guint index)
{
    return &g_array_index(files->uses, FileUse, index);
}
