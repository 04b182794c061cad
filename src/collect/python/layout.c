#include "collect/python/layout.h"

#include <pthread.h>
#include <string.h>

/* These hold for every 64-bit build, since the versions before 3.13 no longer change. */
static const Layout layout_3_9 = {
    CALLS_ONE_FOR_EACH,
    LINES_BY_STARTS,
    .runtime = {.finalizing = 16, .interpreters = 32, .gil = 352},
    .interpreter = {.next = 0, .threads = 8},
    .gil = {.holder = 8, .locked = 16},
    .thread = {.next = 8, .handle = 176, .frame = 24},
    .frame = {.previous = 24, .code = 32, .instruction = 104},
    .code = {.file = 104, .name = 112, .first_line = 40, .line_table = 120},
    .object = {8, 16, 32, .text_state = 32, 2, .ascii_text = 48, .other_text = 72},
};

static const Layout layout_3_10 = {
    CALLS_LISTED,
    LINES_BY_RANGES,
    .runtime = {.finalizing = 16, .interpreters = 32, .gil = 352},
    .interpreter = {.next = 0, .threads = 8},
    .gil = {.holder = 8, .locked = 16, .mutex = 32 + sizeof(pthread_cond_t)},
    .thread = {.next = 8, .handle = 176, .call = 48, .frame = 24},
    .call = {.previous = 8},
    .frame = {.previous = 24, .code = 32, .instruction = 96},
    .code = {.file = 104, .name = 112, .first_line = 40, .line_table = 120},
    .object = {8, 16, 32, .text_state = 32, 2, .ascii_text = 48, .other_text = 72},
};

static const Layout layout_3_11 = {
    CALLS_LISTED_AT_FLAG,
    LINES_BY_LOCATIONS,
    .has_qualified_names = true,
    .runtime = {.finalizing = 24, .interpreters = 40, .gil = 360},
    .interpreter = {.next = 0, .threads = 16},
    .gil = {.holder = 8, .locked = 16},
    .thread = {.next = 8, .handle = 152, .call = 56},
    .call = {.previous = 16, .frame = 8},
    .frame = {.previous = 48, .code = 32, .instruction = 56, .kind = 68},
    .code = {.file = 112, .name = 128, .first_line = 72, .line_table = 136, .bytecode = 184},
    .object = {8, 16, 32, .text_state = 32, 2, .ascii_text = 48, .other_text = 72},
};

static const Layout layout_3_12 = {
    CALLS_AT_SHIM,
    LINES_BY_LOCATIONS,
    .has_qualified_names = true,
    .runtime = {.finalizing = 24, .interpreters = 40},
    .interpreter = {.next = 0, .threads = 72, .gil_pointer = 384},
    .gil = {.holder = 8, .locked = 16},
    .thread = {.next = 8, .handle = 136, .call = 56},
    .call = {.previous = 8, .frame = 0},
    .frame = {.previous = 8, .code = 0, .instruction = 56, .kind = 70},
    .code = {.file = 112, .name = 128, .first_line = 68, .line_table = 136, .bytecode = 192},
    .object = {8, 16, 32, .text_state = 32, 2, .ascii_text = 40, .other_text = 56},
};

/* From 3.13 on, _PyRuntime begins with the offsets of its own build, as an array of words
 * (_Py_DebugOffsets). These are the indexes of its groups, which differ between versions. */
typedef struct {
    unsigned gil;
    unsigned thread;
    unsigned frame;
    unsigned code;
    unsigned object;
    unsigned bytes;
    unsigned text;
    bool has_bytecode_copies; /* In the free-threaded build, as is the next. */
    unsigned text_kind_shift;
} OffsetGroups;

static const OffsetGroups groups_3_13 = {14, 19, 28, 34, 44, 64, 67, false, 2};
static const OffsetGroups groups_3_14 = {15, 22, 31, 39, 50, 74, 77, true, 8};

#define OFFSETS_COOKIE "xdebugpy"

enum {
    OFFSETS_IS_FREE_THREADED = 2,
    UTF8_FIELDS_SIZE = 16, /* By which text that is not ASCII has the longer header. */
};

static Layout read_own_offsets(const uint64_t *offsets, const OffsetGroups *groups)
{
    const uint64_t *gil = offsets + groups->gil;
    const uint64_t *thread = offsets + groups->thread;
    const uint64_t *frame = offsets + groups->frame;
    const uint64_t *code = offsets + groups->code;
    const uint64_t *text = offsets + groups->text;

    Layout layout = {
        CALLS_AT_SHIM,
        LINES_BY_LOCATIONS,
        .has_qualified_names = true,
        .runtime = {.finalizing = offsets[4], .interpreters = offsets[5]},
        .interpreter = {.next = offsets[8], .threads = offsets[9], .gil_pointer = gil[0]},
        .gil = {.holder = gil[4] - gil[1], .locked = gil[3] - gil[1]},
        .thread = {.next = thread[2], .handle = thread[5], .frame = thread[4]},
        .frame = {.previous = frame[1], .code = frame[2], .instruction = frame[3], frame[5]},
        .code = {.file = code[1],
                 .name = code[3],
                 .first_line = code[5],
                 .line_table = code[4],
                 .bytecode = code[9]},
        .object = {.type = offsets[groups->object + 1],
                   .length = text[2],
                   .bytes = offsets[groups->bytes + 2],
                   .text_state = text[1],
                   .text_kind_shift = 2,
                   .ascii_text = text[3],
                   .other_text = text[3] + UTF8_FIELDS_SIZE},
    };

    if (offsets[OFFSETS_IS_FREE_THREADED]) {
        layout.object.text_kind_shift = groups->text_kind_shift;
        layout.frame.bytecode_copy = groups->has_bytecode_copies ? frame[7] : 0;
        layout.code.bytecode_copies = groups->has_bytecode_copies ? code[10] : 0;
    }
    return layout;
}

bool layout_find(unsigned minor, uintptr_t runtime, Layout *layout)
{
    static const Layout *const fixed[] = {&layout_3_9, &layout_3_10, &layout_3_11, &layout_3_12};

    if (minor < LAYOUT_OLDEST_VERSION || minor > LAYOUT_NEWEST_VERSION || runtime == 0)
        return false;
    if (minor < 13) {
        *layout = *fixed[minor - LAYOUT_OLDEST_VERSION];
        return true;
    }

    if (memcmp((const void *)runtime, OFFSETS_COOKIE, strlen(OFFSETS_COOKIE)) != 0)
        return false;
    *layout =
        read_own_offsets((const uint64_t *)runtime, minor == 13 ? &groups_3_13 : &groups_3_14);
    return true;
}
