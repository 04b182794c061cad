#include "collect/python/thread_states.h"

enum {
    /* A list that changes under us may lead in a circle. */
    MOST_INTERPRETERS = 256,
    MOST_THREADS = 16384,

    /* After `locked` come a counter, and two conditions with their mutexes. */
    GIL_TAIL_SIZE = 16 + 2 * (sizeof(pthread_cond_t) + sizeof(pthread_mutex_t)),
};

uintptr_t thread_states_current_frame(const Layout *layout, Memory *memory, uintptr_t state)
{
    if (layout->thread.frame != 0)
        return memory_word(memory, state + layout->thread.frame);
    return memory_word(memory,
                       memory_word(memory, state + layout->thread.call) + layout->call.frame);
}

static uintptr_t first_interpreter(const Python *python, Memory *memory)
{
    return memory_word(memory, python->runtime + python->layout.runtime.interpreters);
}

static uintptr_t find_in_interpreter(const Layout *layout, Memory *memory, uintptr_t interpreter,
                                     pthread_t thread)
{
    uintptr_t state = memory_word(memory, interpreter + layout->interpreter.threads);

    for (unsigned i = 0; i < MOST_THREADS && state != 0; i++) {
        if (memory_word(memory, state + layout->thread.handle) == thread &&
            thread_states_current_frame(layout, memory, state) != 0)
            return state;
        state = memory_word(memory, state + layout->thread.next);
    }
    return 0;
}

uintptr_t thread_states_find(const Python *python, Memory *memory, pthread_t thread)
{
    const Layout *layout = &python->layout;
    uintptr_t interpreter = first_interpreter(python, memory);

    for (unsigned i = 0; i < MOST_INTERPRETERS && interpreter != 0; i++) {
        uintptr_t state = find_in_interpreter(layout, memory, interpreter, thread);
        if (state != 0)
            return state;
        interpreter = memory_word(memory, interpreter + layout->interpreter.next);
    }
    return 0;
}

static bool gil_holds(const Layout *layout, uintptr_t gil, uintptr_t address)
{
    return address >= gil && address < gil + layout->gil.locked + GIL_TAIL_SIZE;
}

/* Since 3.12 each interpreter may have its own. */
static uintptr_t find_gil(const Python *python, Memory *memory, uintptr_t address)
{
    const Layout *layout = &python->layout;
    if (layout->runtime.gil != 0) {
        uintptr_t gil = python->runtime + layout->runtime.gil;
        return gil_holds(layout, gil, address) ? gil : 0;
    }

    uintptr_t interpreter = first_interpreter(python, memory);
    for (unsigned i = 0; i < MOST_INTERPRETERS && interpreter != 0; i++) {
        uintptr_t gil = memory_word(memory, interpreter + layout->interpreter.gil_pointer);
        if (gil_holds(layout, gil, address))
            return gil;
        interpreter = memory_word(memory, interpreter + layout->interpreter.next);
    }
    return 0;
}

bool thread_states_is_in_gil(const Python *python, Memory *memory, uintptr_t address,
                             pthread_t *holder)
{
    const Layout *layout = &python->layout;
    uintptr_t gil = find_gil(python, memory, address);
    if (gil == 0)
        return false;

    uintptr_t state = memory_word(memory, gil + layout->gil.holder);
    bool is_locked = memory_int(memory, gil + layout->gil.locked) == 1;
    *holder = is_locked ? memory_word(memory, state + layout->thread.handle) : 0;
    return true;
}
