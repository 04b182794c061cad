/* I/O per file, over the processes that the filter keeps and over their whole lives. */
#pragma once

#include "query/query.h"

typedef struct {
    GArray *uses; /* The most time first. */
    FileUse total;
    FileUse remainder; /* What the kernel counted beyond that. It has no times. */
} Files;

const Files *query_files(const Query *query);

static inline const FileUse *files_use(const Files *files, guint index)
{
    return &g_array_index(files->uses, FileUse, index);
}
