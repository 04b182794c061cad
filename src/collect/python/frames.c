#include "collect/python/frames.h"

#include "collect/python/thread_states.h"

enum {
    FIRST_SHIM_OWNER = 3, /* Lower ones are threads, generators and frame objects. */
    MOST_STEPS = 2 * FRAMES_CAPACITY,
};

typedef struct {
    CodeReader *reader;
    PythonStack *stack;
    uintptr_t call;      /* In the versions that list their calls: the one that runs this frame. */
    size_t first_of_run; /* The frames from here on have no anchor yet. */
} Walk;

static void end_run(Walk *walk, uintptr_t anchor)
{
    for (; walk->first_of_run < walk->stack->count; walk->first_of_run++)
        walk->stack->frames[walk->first_of_run].anchor = anchor;
}

static void end_listed_call(Walk *walk)
{
    end_run(walk, walk->call);
    if (walk->call != 0)
        walk->call = memory_word(&walk->reader->memory,
                                 walk->call + walk->reader->python->layout.call.previous);
}

static void add_frame(Walk *walk, uintptr_t frame)
{
    CodeAddress location = 0;
    if (code_reader_locate(walk->reader, frame, &location))
        walk->stack->frames[walk->stack->count++] = (PythonFrame){location};

    /* Its link to its caller may be sound all the same. */
    walk->reader->memory.failed = false;
}

static void visit(Walk *walk, uintptr_t frame)
{
    const Layout *layout = &walk->reader->python->layout;
    uint8_t kind = memory_byte(&walk->reader->memory, frame + layout->frame.kind);

    if (layout->links == CALLS_AT_SHIM && kind >= FIRST_SHIM_OWNER) {
        end_run(walk, frame);
        return;
    }

    add_frame(walk, frame);
    if (layout->links == CALLS_LISTED || (layout->links == CALLS_LISTED_AT_FLAG && kind != 0))
        end_listed_call(walk);
}

void frames_read(CodeReader *reader, uintptr_t thread_state, PythonStack *stack)
{
    const Layout *layout = &reader->python->layout;
    Memory *memory = &reader->memory;
    Walk walk = {reader, stack};
    if (layout->thread.call != 0)
        walk.call = memory_word(memory, thread_state + layout->thread.call);

    stack->count = 0;
    uintptr_t frame = thread_states_current_frame(layout, memory, thread_state);
    for (size_t step = 0; frame != 0 && step < MOST_STEPS && stack->count < FRAMES_CAPACITY;
         step++) {
        uintptr_t previous = memory_word(memory, frame + layout->frame.previous);
        if (memory->failed)
            break;
        visit(&walk, frame);
        frame = previous;
    }

    stack->is_cut = frame != 0;
    if (memory->failed)
        stack->count = 0;
}
