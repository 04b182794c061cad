/* One table of modules and frames for many capture files. */
#pragma once

#include "formats/fields.h"

#define NO_SHARED_MODULE G_MAXUINT32

typedef struct SharedStacks SharedStacks;

SharedStacks *shared_stacks_new(void);

/* Takes a module record from its flags on. NO_SHARED_MODULE if it makes no sense. */
guint32 shared_stacks_add_module(SharedStacks *stacks, Fields record);

/* Modules and frames go by their shared ids, which count as those of a capture file do. */
guint32 shared_stacks_add_frame(SharedStacks *stacks, guint32 parent, guint32 module,
                                guint64 address);

/* Frees the table, and returns it as capture records. */
GByteArray *shared_stacks_finish(SharedStacks *stacks);
