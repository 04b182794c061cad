#include "collect/blocked/blocked_stack.h"

#include "collect/blocked/frame_pointer_search.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/system/safe_memory.h"

enum {
    WORDS_PER_PAGE = ARCH_SMALLEST_PAGE_SIZE / sizeof(uintptr_t),
    COPIED_PAGES = 8,
};

typedef struct {
    uintptr_t number;
    uintptr_t words[WORDS_PER_PAGE];
} CopiedPage;

static LARGE_VARIABLE Unwinder unwinder;
static LARGE_VARIABLE CopiedPage pages[COPIED_PAGES];

/* Through the kernel, since a thread that wakes can end and take its stack with it. */
static bool read_stack(uintptr_t address, uintptr_t *value)
{
    uintptr_t number = address / ARCH_SMALLEST_PAGE_SIZE;
    CopiedPage *page = &pages[number % COPIED_PAGES];
    if (number == 0)
        return false;

    if (page->number != number) {
        page->number = 0;
        if (!safe_memory_copy(page->words, number * ARCH_SMALLEST_PAGE_SIZE, sizeof page->words))
            return false;
        page->number = number;
    }
    *value = page->words[address / sizeof *value % WORDS_PER_PAGE];
    return true;
}

static FrameState state_at(const SystemCall *call)
{
    FrameState state = {.read = read_stack};
    for (int i = 0; i < ARCH_REGISTER_COUNT; i++)
        state.registers[i] = UNKNOWN_REGISTER;
    state.registers[ARCH_STACK_POINTER] = call->stack_pointer;
    state.registers[ARCH_PROGRAM_COUNTER] = call->program_counter;
    return state;
}

void blocked_stack_walk(WatchedThread *thread)
{
    OpenWait *wait = &thread->wait;
    for (int i = 0; i < COPIED_PAGES; i++)
        pages[i].number = 0;
    if (!safe_memory_copy(&wait->link, (uintptr_t)thread->link, sizeof wait->link))
        wait->link = (StackLink){0};

    FrameState state = state_at(&wait->call);
    frame_pointer_search(&unwinder, &state);
    wait->depth =
        stack_link_walk_other(&unwinder, &(OtherThread){thread->handle, wait->link, state},
                              wait->frames, RECORDER_MAX_DEPTH);
}
