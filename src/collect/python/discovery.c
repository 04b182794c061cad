#include "collect/python/discovery.h"

#include "collect/runtime/modules/exported_symbols.h"
#include "collect/runtime/modules/modules.h"
#include "collect/runtime/notices.h"
#include "collect/runtime/system/kernel.h"
#include "collect/stack/unwind/eh_frame_search.h"
#include "format/buffer.h"

#include <sys/auxv.h>

enum {
    RELEASE_CANDIDATE = 0xc, /* The layout is settled from this level on. */
};

typedef struct {
    unsigned major; /* 0 if it is too old to say. */
    unsigned minor;
    bool is_prerelease;
} Version;

static LARGE_VARIABLE atomic_bool is_examined[MODULES_CAPACITY];
static atomic_bool is_claimed;
static Python python;
static _Atomic(const Python *) found;
static CodeAddress known_address; /* Of own_thread_state(), to tell whether it is still there. */
static atomic_uint checked_generation;

/* Py_GetVersion() is not signal-safe, so older versions are told by what they have added. */
static Version read_version(const LoadedObject *object, uintptr_t version_variable)
{
    if (version_variable != 0) {
        unsigned long number = *(const unsigned long *)version_variable;
        return (Version){number >> 24 & 0xff, number >> 16 & 0xff,
                         (number >> 4 & 0xf) < RELEASE_CANDIDATE};
    }
    if (exported_symbol(object, "Py_NewRef").address != 0)
        return (Version){3, 10};
    return exported_symbol(object, "PyFrame_GetBack").address != 0 ? (Version){3, 9} : (Version){0};
}

/* A program that refers to a library's variable may have the only copy that is in use. */
static uintptr_t find_variable(const LoadedObject *object, const char *name)
{
    LoadedObject program;
    uintptr_t copy = loaded_object_at(getauxval(AT_ENTRY), &program)
                         ? exported_symbol(&program, name).address
                         : 0;
    return copy != 0 ? copy : exported_symbol(object, name).address;
}

/* gcc moves a function's rare paths to the start of the code, and describes them right after it. */
static OffsetRange find_cold_part(const LoadedObject *object, uintptr_t function)
{
    FrameDescription hot;
    FrameDescription next;
    if (!eh_frame_find(object, function, &hot) ||
        !eh_frame_read(object, (uintptr_t)hot.instructions.end, &next) ||
        next.function_start > function)
        return (OffsetRange){0};

    uint64_t start = next.function_start - object->bias;
    return (OffsetRange){start, start + next.function_size};
}

static void tell_of_unknown(Version version)
{
    char storage[32];
    Buffer text = BUFFER_OVER(storage);
    if (version.major != 0) {
        buffer_add_decimal(&text, version.major);
        buffer_add_char(&text, '.');
        buffer_add_decimal(&text, version.minor);
        buffer_add_text(&text, version.is_prerelease ? "-dev" : "");
    }
    notices_add(CAPTURE_NOTICE_UNKNOWN_PYTHON, buffer_as_text(&text), "");
}

static void adopt(const LoadedObject *object)
{
    Version version = read_version(object, exported_symbol(object, "Py_Version").address);
    ExportedSymbol evaluator = exported_symbol(object, "_PyEval_EvalFrameDefault");
    uintptr_t own_thread_state = exported_symbol(object, "PyGILState_GetThisThreadState").address;
    uint64_t start = evaluator.address - object->bias;

    python.runtime = find_variable(object, "_PyRuntime");
    if (version.major != 3 || version.is_prerelease || evaluator.address == 0 ||
        own_thread_state == 0 || !layout_find(version.minor, python.runtime, &python.layout)) {
        tell_of_unknown(version);
        return;
    }

    known_address = modules_locate_address(own_thread_state);
    python.module = code_address_module(known_address);
    python.code_type = find_variable(object, "PyCode_Type");
    python.own_thread_state = (uintptr_t(*)(void))own_thread_state;
    python.evaluator[0] = (OffsetRange){start, start + evaluator.size};
    python.evaluator[1] = find_cold_part(object, evaluator.address);
    found = &python;
}

static void examine(CodeAddress frame)
{
    CaptureModule module;
    modules_describe(code_address_module(frame), &module);

    /* The table has the address at which the module was first loaded. */
    uintptr_t address = module.bias + code_address_offset(frame);
    LoadedObject object;
    if (loaded_object_at(address, &object) && object.start == module.start &&
        exported_symbol(&object, "PyEval_EvalCode").address != 0 &&
        !atomic_exchange(&is_claimed, true))
        adopt(&object);
}

void discovery_look_at(const CodeAddress *frames, size_t depth)
{
    for (size_t i = 0; i < depth && !is_claimed; i++) {
        uint32_t module = code_address_module(frames[i]);
        if (module >= CAPTURE_FIRST_MODULE && module < MODULES_CAPACITY && !is_examined[module]) {
            is_examined[module] = true;
            examine(frames[i]);
        }
    }
}

const Python *discovery_python(void)
{
    uint32_t generation = modules_generation();
    if (found == NULL || checked_generation == generation)
        return found;

    if (modules_locate_address((uintptr_t)python.own_thread_state) != known_address)
        found = NULL;
    checked_generation = generation;
    return found;
}
