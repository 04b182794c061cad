/* Gathers the frames that perf prints for one sample, and makes a stack of them. */
#pragma once

#include "import/importer.h"
#include "import/perf/perf_lines.h"

typedef struct PerfStacks PerfStacks;

/* `build_ids` holds hexadecimal ids by path, and may be NULL. Both are borrowed. */
PerfStacks *perf_stacks_new(Importer *importer, GHashTable *build_ids);
void perf_stacks_free(PerfStacks *stacks);

void perf_stacks_add_mapping(PerfStacks *stacks, const PerfMapping *mapping);

/* Innermost first. */
void perf_stacks_add_frame(PerfStacks *stacks, const PerfFrame *frame);

/* Of the frame before. FALSE if there is none. */
gboolean perf_stacks_set_source(PerfStacks *stacks, const char *file, guint line,
                                gboolean is_inlined);

guint perf_stacks_frame_count(const PerfStacks *stacks);

/* Uses up the frames. */
StackId perf_stacks_take(PerfStacks *stacks, guint32 pid);
