#include "collect/python/python.h"

#include "collect/python/thread_states.h"
#include "collect/python/weave.h"
#include "collect/runtime/settings.h"
#include "collect/runtime/system/slot_pool.h"
#include "format/run_layout.h"

#include <string.h>

/* Too large for a stack. It is taken for one walk, since a signal may interrupt another. */
typedef struct {
    Slot slot;
    CodeReader reader;
    PythonStack stack;
} Workspace;

static SlotPool workspaces = {.block_size = sizeof(Workspace)};

static bool may_run_python(const Python *python, WalkedStack native)
{
    for (size_t i = native.depth; i-- > 0;) {
        if (code_address_module(native.frames[i]) == python->module ||
            native.frames[i] == code_address_of_marker(CAPTURE_MARKER_TRUNCATED))
            return true;
    }
    return false;
}

/* From then on the main thread frees what the others still refer to. */
static bool is_finalizing(const Python *python)
{
    return *(const volatile uintptr_t *)(python->runtime + python->layout.runtime.finalizing) != 0;
}

static bool is_finalized(const Python *python)
{
    return is_finalizing(python) &&
           *(const volatile uintptr_t *)(python->runtime + python->layout.runtime.interpreters) ==
               0;
}

static size_t add_frames(WalkedStack native, const pthread_t *thread)
{
    discovery_look_at(native.frames, native.depth);
    const Python *python = discovery_python();
    if (python == NULL || !may_run_python(python, native))
        return native.depth;

    Workspace *workspace = (Workspace *)slot_pool_take(&workspaces);
    if (workspace == NULL)
        return native.depth;

    CodeReader *reader = &workspace->reader;
    code_reader_begin(reader, python,
                      thread != NULL || is_finalizing(python) ? MEMORY_COPIED : MEMORY_PROBED);
    uintptr_t state = thread != NULL ? thread_states_find(python, &reader->memory, *thread)
                                     : python->own_thread_state();
    size_t depth = native.depth;
    if (state != 0) {
        frames_read(reader, state, &workspace->stack);
        depth = weave_frames(python, &workspace->stack, native);
    }
    slot_release(&workspace->slot);
    return depth;
}

static const char *lock_at(uintptr_t address, pthread_t *holder)
{
    const Python *python = discovery_python();
    Workspace *workspace = python != NULL ? (Workspace *)slot_pool_take(&workspaces) : NULL;
    if (workspace == NULL)
        return NULL;

    memory_begin(&workspace->reader.memory, MEMORY_COPIED);
    bool is_gil = thread_states_is_in_gil(python, &workspace->reader.memory, address, holder);
    slot_release(&workspace->slot);
    return is_gil ? "Python's GIL" : NULL;
}

/* A daemon thread of Python 3.10 that waits for the GIL crashes if it wakes after the interpreter
 * is freed. Alone, the process is nearly always gone by then, but ending the recording takes
 * longer. The GIL is never used again, so keeping its mutex lets such a thread sleep on. */
static void begin_exit(void)
{
    const Python *python = discovery_python();
    if (python == NULL || python->layout.gil.mutex == 0 || !is_finalized(python))
        return;

    uintptr_t gil = python->runtime + python->layout.runtime.gil;
    (void)pthread_mutex_trylock((pthread_mutex_t *)(gil + python->layout.gil.mutex));
}

static void begin_process(void)
{
    static const Interpreter interpreter = {add_frames, lock_at};
    static bool has_begun;

    /* At a fork, the parent's other threads may have been in the middle of a walk. */
    for (Slot *slot = slot_pool_first(&workspaces); slot != NULL; slot = slot->next) {
        if (slot->in_use)
            memset(&((Workspace *)slot)->reader, 0, sizeof(CodeReader));
        slot_release(slot);
    }

    if (!has_begun && settings_read_number(RUN_VARIABLE_PYTHON, 0, 1) != 0)
        interpreter_use(&interpreter);
    has_begun = true;
}

const Collector python_collector = {
    .begin_process = begin_process,
    .begin_exit = begin_exit,
};
