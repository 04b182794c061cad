/* Finds CPython among the modules that stacks pass through, so that it may be loaded at any time
 * and in any way. Signal-safe. */
#pragma once

#include "collect/python/layout.h"
#include "collect/runtime/modules/code_address.h"

typedef struct {
    uint64_t start;
    uint64_t end;
} OffsetRange;

typedef struct {
    Layout layout;
    uint32_t module;
    uintptr_t runtime;                   /* _PyRuntime */
    uintptr_t code_type;                 /* PyCode_Type */
    uintptr_t (*own_thread_state)(void); /* It takes no lock. */
    OffsetRange evaluator[2];            /* _PyEval_EvalFrameDefault, and its cold part. */
} Python;

/* Looks at the modules of these frames that it has not seen yet. The first Python counts. */
void discovery_look_at(const CodeAddress *frames, size_t depth);

/* NULL while there is none that we know, or once it is unloaded. */
const Python *discovery_python(void);
