#include "collect/stack/unwind/unwinder.h"

#include "collect/runtime/modules/modules.h"
#include "collect/runtime/system/safe_memory.h"
#include "collect/stack/unwind/eh_frame_search.h"
#include "collect/stack/unwind/expression.h"
#include "collect/stack/unwind/file_tables.h"
#include "collect/stack/unwind/generated_step.h"
#include "collect/stack/unwind/prologue.h"
#include "collect/stack/unwind/stubs.h"

#include <link.h>
#include <string.h>
#include <sys/auxv.h>

static bool evaluate(const Rule *rule, FrameState *state, uintptr_t cfa, uintptr_t *value)
{
    Cursor code = {.next = rule->expression, .end = rule->expression + rule->expression_size};
    return expression_evaluate(code, state, cfa, value);
}

/* `*value` comes in as the register's value in the callee. */
static bool apply_rule(const Rule *rule, FrameState *state, uintptr_t cfa, uintptr_t *value)
{
    uintptr_t address = 0;

    switch (rule->kind) {
    case RULE_UNCHANGED:
        return true;
    case RULE_AT_CFA_OFFSET:
        return frame_state_read(state, cfa + rule->offset, value);
    case RULE_IS_CFA_OFFSET:
        *value = cfa + rule->offset;
        return true;
    case RULE_IS_REGISTER_OFFSET:
        *value = state->registers[rule->base_register] + rule->offset;
        return true;
    case RULE_AT_EXPRESSION:
        return evaluate(rule, state, cfa, &address) && frame_state_read(state, address, value);
    case RULE_IS_EXPRESSION:
        return evaluate(rule, state, cfa, value);
    default:
        return false;
    }
}

static UnwindStep step_by_row(const RuleRow *row, const FrameDescription *description,
                              FrameState *state)
{
    uintptr_t cfa = 0;
    if (row->registers[description->return_register].kind == RULE_UNDEFINED)
        return STEP_WAS_OUTERMOST;
    if (!apply_rule(&row->cfa, state, 0, &cfa))
        return STEP_FAILED;

    uintptr_t caller[ARCH_REGISTER_COUNT];
    memcpy(caller, state->registers, sizeof caller);
    caller[ARCH_STACK_POINTER] = cfa;

    /* In an epilogue the rule of a register that is already restored can be stale. Only the
     * return address has to be found. */
    for (unsigned i = 0; i < ARCH_REGISTER_COUNT; i++) {
        bool found = apply_rule(&row->registers[i], state, cfa, &caller[i]);
        if (!found && i == description->return_register)
            return STEP_FAILED;
    }
    caller[ARCH_PROGRAM_COUNTER] = arch_plain_address(caller[description->return_register]);
    memcpy(state->registers, caller, sizeof caller);
    return description->is_signal_frame ? STEP_TO_INTERRUPTED_CODE : STEP_TO_CALLER;
}

static inline UnwindStep step_by_cached_row(const CachedRow *row, FrameState *state)
{
    if (row->is_outermost)
        return STEP_WAS_OUTERMOST;

    uintptr_t *registers = state->registers;
    uintptr_t cfa = registers[row->cfa_register] + row->cfa_offset;
    uintptr_t saved[ARCH_CALLEE_SAVED_COUNT];
    for (unsigned i = 0; i < row->saved_count; i++) {
        if (!frame_state_read(state, cfa + row->saved_offsets[i], &saved[i]))
            return STEP_FAILED;
    }
    for (unsigned i = 0; i < row->saved_count; i++)
        registers[row->saved_registers[i]] = saved[i];
    registers[ARCH_STACK_POINTER] = cfa;
    registers[ARCH_PROGRAM_COUNTER] = arch_plain_address(registers[row->return_register]);
    return STEP_TO_CALLER;
}

/* Rows with expressions stay out of the cache, which so never points into unloaded code. */
static bool compact_row(const RuleRow *row, const FrameDescription *description, CachedRow *compact)
{
    if (description->is_signal_frame || row->cfa.kind != RULE_IS_REGISTER_OFFSET ||
        row->cfa.offset != (int32_t)row->cfa.offset)
        return false;

    compact->cfa_register = row->cfa.base_register;
    compact->cfa_offset = (int32_t)row->cfa.offset;
    compact->return_register = description->return_register;
    compact->is_outermost = row->registers[description->return_register].kind == RULE_UNDEFINED;

    for (unsigned i = 0; i < ARCH_REGISTER_COUNT; i++) {
        const Rule *rule = &row->registers[i];
        if (rule->kind == RULE_UNCHANGED || rule->kind == RULE_UNDEFINED)
            continue;
        if (rule->kind != RULE_AT_CFA_OFFSET || rule->offset != (int16_t)rule->offset ||
            i == ARCH_STACK_POINTER || compact->saved_count == ARCH_CALLEE_SAVED_COUNT)
            return false;
        compact->saved_registers[compact->saved_count] = i;
        compact->saved_offsets[compact->saved_count] = (int16_t)rule->offset;
        compact->saved_count++;
    }
    return true;
}

/* The loader calls libraries' constructors from its first few instructions, which have no table. */
static bool is_start_of_loader(const LoadedObject *object, uintptr_t address)
{
    enum {
        LONGEST_START = 256
    };
    return object->bias != 0 && object->bias == getauxval(AT_BASE) &&
           address - object->bias - ((const ElfW(Ehdr) *)object->start)->e_entry < LONGEST_START;
}

static UnwindStep step_without_table(const LoadedObject *object, FrameState *state,
                                     uintptr_t address, CodeAddress code)
{
    if (stubs_leave_plt(state))
        return STEP_TO_CALLER;
    if (is_start_of_loader(object, address))
        return STEP_WAS_OUTERMOST;

    uintptr_t start = file_tables_find_routine(object, code);
    return start != 0 && prologue_leave(start, address, state) ? STEP_TO_CALLER : STEP_FAILED;
}

/* The object that a walk has looked up last. The next frame is often in it too. */
typedef struct {
    LoadedObject object;
    uint32_t module; /* CAPTURE_MODULE_NONE if there is none. */
} RecentObject;

static bool find_in_recent(const RecentObject *recent, uintptr_t address,
                           FrameDescription *description)
{
    return recent->module != CAPTURE_MODULE_NONE && address >= recent->object.start &&
           address < recent->object.end && eh_frame_find(&recent->object, address, description);
}

static UnwindStep step_by_description(Unwinder *unwinder, FrameState *state, uintptr_t address,
                                      CodeAddress code, const FrameDescription *description)
{
    if (description->return_register >= ARCH_REGISTER_COUNT)
        return STEP_FAILED;
    RuleRow *row = cfi_row_at(&unwinder->machine, description, address);
    if (row == NULL)
        return STEP_FAILED;
    stubs_mend_row(row);

    CachedRow compact = {.address = address, .code = code};
    if (compact_row(row, description, &compact))
        row_cache_add(&unwinder->cache, &compact);
    return step_by_row(row, description, state);
}

static UnwindStep step_by_tables(Unwinder *unwinder, RecentObject *recent, FrameState *state,
                                 uintptr_t address, CodeAddress *code)
{
    FrameDescription description;
    const LoadedObject *object = &recent->object;
    bool is_described = find_in_recent(recent, address, &description);
    bool is_in_object = is_described || loaded_object_at(address, &recent->object);

    if (is_described)
        *code = code_address_make(recent->module, address - object->bias);
    else if (is_in_object)
        *code = modules_locate(object, address);
    else
        *code = code_address_make(CAPTURE_MODULE_NONE, address);
    recent->module = code_address_module(*code);

    if (stubs_leave_signal_trampoline(state))
        return STEP_TO_INTERRUPTED_CODE;
    if (!is_in_object)
        return generated_step(address, state) ? STEP_TO_CALLER : STEP_FAILED;
    if (!is_described && !eh_frame_find(object, address, &description) &&
        !file_tables_find_description(object, *code, &description))
        return step_without_table(object, state, address, *code);
    return step_by_description(unwinder, state, address, *code, &description);
}

static inline UnwindStep step(Unwinder *unwinder, RecentObject *recent, FrameState *state,
                              uintptr_t address, CodeAddress *code)
{
    const CachedRow *cached = row_cache_find(&unwinder->cache, address, modules_generation());
    if (cached == NULL)
        return step_by_tables(unwinder, recent, state, address, code);

    *code = cached->code;
    return step_by_cached_row(cached, state);
}

UnwindStep unwinder_step(Unwinder *unwinder, FrameState *state, uintptr_t address,
                         CodeAddress *code)
{
    return step(unwinder, &(RecentObject){.module = CAPTURE_MODULE_NONE}, state, address, code);
}

static size_t count_extra_frames(const ExtraFrames *extra)
{
    if (extra == NULL)
        return 0;
    return extra->count < EXTRA_FRAMES_CAPACITY ? extra->count : EXTRA_FRAMES_CAPACITY;
}

static void note_stack_pointer(Unwinder *unwinder, size_t index, const FrameState *state)
{
    if (index < UNWINDER_MAX_STACK_POINTERS)
        unwinder->stack_pointers[index] = state->registers[ARCH_STACK_POINTER];
}

static size_t walk(Unwinder *unwinder, FrameState *state, CodeAddress *frames, size_t capacity)
{
    uintptr_t address = state->registers[ARCH_PROGRAM_COUNTER];
    RecentObject recent = {.module = CAPTURE_MODULE_NONE};
    bool has_called = false;
    size_t extra_left = count_extra_frames(unwinder->extra);
    size_t count = 0;
    while (count < capacity - 1) {
        uintptr_t stack_before = state->registers[ARCH_STACK_POINTER];
        note_stack_pointer(unwinder, count, state);
        UnwindStep result = step(unwinder, &recent, state, address, &frames[count++]);
        uintptr_t next = state->registers[ARCH_PROGRAM_COUNTER];

        if (result == STEP_FAILED)
            break;
        if (result == STEP_WAS_OUTERMOST || next == 0)
            return count;

        /* Every frame that has made a call holds some stack. Interrupted code may hold none. */
        if (has_called && result == STEP_TO_CALLER &&
            state->registers[ARCH_STACK_POINTER] == stack_before)
            break;

        if (extra_left > 0 && result == STEP_TO_CALLER && count < capacity - 1) {
            const ExtraFrame *extra = &unwinder->extra->frames[extra_left - 1];
            if (extra->stack_address >= stack_before &&
                extra->stack_address < state->registers[ARCH_STACK_POINTER]) {
                note_stack_pointer(unwinder, count, state);
                frames[count++] = extra->code;
                extra_left--;
            }
        }

        /* A return address can be the first byte of another line or function: look inside the
         * call. */
        has_called = result == STEP_TO_CALLER;
        address = has_called ? next - 1 : next;
    }
    note_stack_pointer(unwinder, count, state);
    frames[count++] = code_address_of_marker(CAPTURE_MARKER_TRUNCATED);
    return count;
}

void unwinder_adopt_stack(Unwinder *unwinder)
{
    unwinder->first_own_page = (uintptr_t)__builtin_frame_address(0) / ARCH_SMALLEST_PAGE_SIZE;
    unwinder->end_of_own_pages = unwinder->first_own_page + 1;
}

/* A walk skips the pages inside a large frame, and so cannot tell that they are contiguous. */
static void extend_own_pages_down_to(Unwinder *unwinder, uintptr_t page)
{
    enum {
        MOST_NEW_PAGES = 64
    };
    while (page < unwinder->first_own_page && unwinder->first_own_page - page <= MOST_NEW_PAGES &&
           safe_memory_is_readable((unwinder->first_own_page - 1) * ARCH_SMALLEST_PAGE_SIZE))
        unwinder->first_own_page--;
}

/* Not below the stack pointer, where a runtime may have put guard pages since. */
static void recall_own_pages(Unwinder *unwinder, FrameState *state)
{
    uintptr_t page = state->registers[ARCH_STACK_POINTER] / ARCH_SMALLEST_PAGE_SIZE;
    extend_own_pages_down_to(unwinder, page);
    if (page >= unwinder->first_own_page && page < unwinder->end_of_own_pages) {
        state->readable_page = page;
        state->further_readable_pages = unwinder->end_of_own_pages - page - 1;
    }
}

/* A run of pages that shares one with the stack is part of it, since stacks end in a guard. */
static void learn_own_pages(Unwinder *unwinder, const FrameState *state)
{
    uintptr_t first = state->readable_page;
    uintptr_t end = first + state->further_readable_pages + 1;
    if (first >= unwinder->end_of_own_pages || end <= unwinder->first_own_page)
        return;

    if (first < unwinder->first_own_page)
        unwinder->first_own_page = first;
    if (end > unwinder->end_of_own_pages)
        unwinder->end_of_own_pages = end;
}

/* The outer frames are mostly where they were, with the saved registers at their tops. */
static void prefetch_like_last_walk(const Unwinder *unwinder)
{
    for (size_t i = 0; i < unwinder->cache.use_count && i < ROW_CACHE_RECENT_COUNT; i++) {
        uintptr_t top = unwinder->stack_pointers[i];
        __builtin_prefetch((const void *)(top - sizeof top));
        __builtin_prefetch((const void *)(top - ARCH_CALLEE_SAVED_COUNT * sizeof top));
    }
}

size_t unwinder_walk_from(Unwinder *unwinder, FrameState state, CodeAddress *frames,
                          size_t capacity)
{
    prefetch_like_last_walk(unwinder);
    row_cache_begin_walk(&unwinder->cache);
    recall_own_pages(unwinder, &state);
    size_t count = walk(unwinder, &state, frames, capacity);
    learn_own_pages(unwinder, &state);
    return count;
}

size_t unwinder_walk(Unwinder *unwinder, const ucontext_t *context, CodeAddress *frames,
                     size_t capacity)
{
    FrameState state;
    frame_state_init(&state, context);
    return unwinder_walk_from(unwinder, state, frames, capacity);
}

size_t unwinder_walk_from_here(Unwinder *unwinder, CodeAddress *frames, size_t capacity)
{
    FrameState state = {0};
    arch_take_registers(state.registers);
    state.readable_page = state.registers[ARCH_STACK_POINTER] / ARCH_SMALLEST_PAGE_SIZE;
    size_t count = unwinder_walk_from(unwinder, state, frames, capacity);

    /* The walk starts in this frame, which a tail call would have given up. */
    __asm__ volatile("" ::: "memory");
    return count;
}
