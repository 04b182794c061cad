#include "collect/python/weave.h"

static bool is_truncated(WalkedStack native)
{
    return native.frames[native.depth - 1] == code_address_of_marker(CAPTURE_MARKER_TRUNCATED);
}

static bool is_evaluator(const Python *python, CodeAddress frame)
{
    uint64_t offset = code_address_offset(frame);
    const OffsetRange *parts = python->evaluator;
    return code_address_module(frame) == python->module &&
           ((offset >= parts[0].start && offset < parts[0].end) ||
            (offset >= parts[1].start && offset < parts[1].end));
}

/* A call that is being entered or left has no frame, and is the innermost. So the two are paired
 * from the outermost, if both stacks reach that. */
static void anchor_by_counting(const Python *python, PythonStack *stack, WalkedStack native)
{
    size_t calls = 0;
    for (size_t i = 0; i < native.depth; i++)
        calls += is_evaluator(python, native.frames[i]);

    bool are_whole = !stack->is_cut && !is_truncated(native);
    size_t calls_to_skip = are_whole && calls > stack->count ? calls - stack->count : 0;
    size_t next = are_whole && stack->count > calls ? stack->count - calls : 0;

    for (size_t i = 0; i < native.depth && next < stack->count; i++) {
        if (!is_evaluator(python, native.frames[i]))
            continue;
        if (calls_to_skip > 0)
            calls_to_skip--;
        else
            stack->frames[next++].anchor = native.stack_pointers[i];
    }
}

/* These two look from `first` outwards, and give the depth if there is none. */
static size_t find_interpreter_frame(const Python *python, WalkedStack native, size_t first)
{
    while (first < native.depth && code_address_module(native.frames[first]) != python->module)
        first++;
    return first;
}

static size_t find_frame_holding(const Python *python, WalkedStack native, size_t first,
                                 uintptr_t anchor)
{
    for (size_t i = first; i + 1 < native.depth; i++) {
        if (anchor >= native.stack_pointers[i] && anchor < native.stack_pointers[i + 1] &&
            code_address_module(native.frames[i]) == python->module)
            return i;
    }
    return native.depth;
}

static void find_positions(const Python *python, PythonStack *stack, WalkedStack native)
{
    size_t position = 0;

    for (size_t i = 0; i < stack->count; i++) {
        PythonFrame *frame = &stack->frames[i];
        if (i == 0 || frame->anchor != frame[-1].anchor) {
            size_t found = find_frame_holding(python, native, position, frame->anchor);
            bool is_beyond = frame->anchor != 0 && is_truncated(native);
            position = found < native.depth || is_beyond
                           ? found
                           : find_interpreter_frame(python, native, position);
        }
        frame->position = position;
    }
}

/* From the outermost inwards, so that no native frame is overwritten before it has moved. */
static void merge(const PythonStack *stack, CodeAddress *frames, size_t native_depth)
{
    size_t moved_from = native_depth;

    for (size_t count = stack->count; count > 0; count--) {
        const PythonFrame *frame = &stack->frames[count - 1];
        for (; moved_from > frame->position; moved_from--)
            frames[moved_from - 1 + count] = frames[moved_from - 1];
        frames[frame->position + count - 1] = frame->location;
    }
}

size_t weave_frames(const Python *python, PythonStack *stack, WalkedStack native)
{
    if (python->layout.links == CALLS_ONE_FOR_EACH)
        anchor_by_counting(python, stack, native);
    find_positions(python, stack, native);

    if (!stack->is_cut && native.depth + stack->count <= native.capacity) {
        merge(stack, native.frames, native.depth);
        return native.depth + stack->count;
    }

    /* The innermost frames are kept, up to the last of Python's that fits. */
    while (stack->count > 0 &&
           stack->frames[stack->count - 1].position + stack->count >= native.capacity)
        stack->count--;
    if (stack->count == 0)
        return native.depth;

    size_t depth = stack->frames[stack->count - 1].position;
    merge(stack, native.frames, depth);
    native.frames[depth + stack->count] = code_address_of_marker(CAPTURE_MARKER_TRUNCATED);
    return depth + stack->count + 1;
}
