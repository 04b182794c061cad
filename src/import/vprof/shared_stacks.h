/* One table of modules and frames for many capture files. */
#pragma once

#include "import/vprof/fields.h"

#define NO_SHARED_MODULE G_MAXUINT32

typedef struct SharedStacks SharedStacks;

SharedStacks *shared_stacks_new(void);

/* Takes a module record from its flags on. NO_SHARED_MODULE if it makes no sense. */
guint32 shared_stacks_add_module(SharedStacks *stacks, Fields record);

/* A frame of one file. */
typedef struct {
    guint32 parent; /* Its index among the file's frames. */
    guint32 module; /* Its shared id. */
    guint64 address;

    /* Filled in by shared_stacks_add_frames(). */
    guint32 shared_id; /* These count as those of a capture file do. */
    guint32 hash;
} FileFrame;

/* Those from index `first` on. Index CAPTURE_NO_FRAME must be all zero. */
void shared_stacks_add_frames(SharedStacks *stacks, GArray *frames, guint first);

/* Frees the table, and returns it as capture records. */
GByteArray *shared_stacks_finish(SharedStacks *stacks);
