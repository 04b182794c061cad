#include "import/vprof/capture_frames.h"

#include "format/format.h"

G_STATIC_ASSERT(CAPTURE_MARKER_IDLE - CAPTURE_MARKER_TRUNCATED == MARKER_IDLE);

static char *hexadecimal_or_null(Fields bytes)
{
    return bytes.next < bytes.end ? text_hexadecimal(bytes.next, bytes.end - bytes.next) : NULL;
}

static ModuleKind kind_from_flags(guint64 flags)
{
    if (flags & CAPTURE_MODULE_IS_SCRIPT)
        return MODULE_SCRIPT;
    if (flags & CAPTURE_MODULE_IS_GENERATED)
        return MODULE_ANONYMOUS;
    if (flags & CAPTURE_MODULE_IS_PROGRAM)
        return MODULE_PROGRAM;
    if (flags & CAPTURE_MODULE_IS_COLLECTOR)
        return MODULE_COLLECTOR;
    return flags & CAPTURE_MODULE_IS_VDSO ? MODULE_VDSO : MODULE_LIBRARY;
}

/* The rest of the record of a module that stands for one routine. */
static gboolean read_routine(CaptureState *state, Fields *fields, guint32 id, const Module *module)
{
    g_autofree char *name = fields_text(fields);
    guint32 line = fields_number32(fields);
    if (fields->failed)
        return FALSE;

    Code *code = state->profile->code;
    Function function = {name, code_add_module(code, module)};
    if (module->kind == MODULE_SCRIPT) {
        function.file = module->path;
        function.line = line;
    }
    id_map_set(state->routine_ids, id, code_add_function(code, &function));
    return TRUE;
}

gboolean capture_read_module(CaptureState *state, Fields *fields)
{
    guint32 id = fields_number32(fields);
    guint64 flags = fields_number(fields);
    Module module = {.kind = kind_from_flags(flags),
                     .has_line_numbers = (flags & CAPTURE_MODULE_IS_SCRIPT) != 0,
                     .has_plain_names = (flags & CAPTURE_MODULE_HAS_PLAIN_NAME) != 0};

    /* When and where it was loaded: frames are already relative to their module. */
    for (int skipped = 0; skipped < 4; skipped++)
        fields_number(fields);

    module.file_size = fields_number(fields);
    module.file_mtime = fields_number(fields);
    g_autofree char *path = fields_text(fields);
    g_autofree char *build_id = hexadecimal_or_null(fields_block(fields));
    if (fields->failed || id < CAPTURE_FIRST_MODULE)
        return FALSE;

    module.path = path;
    module.build_id = build_id;
    if (flags & CAPTURE_MODULE_IS_ROUTINE)
        return read_routine(state, fields, id, &module);

    id_map_set(state->module_ids, id, code_add_module(state->profile->code, &module));
    return TRUE;
}

static FrameId locate(const CaptureState *state, guint64 file_module, guint64 address)
{
    Code *code = state->profile->code;

    if (file_module == CAPTURE_MODULE_MARKER) {
        if (address == CAPTURE_MARKER_UNSEEN)
            return code_add_marker(code, MARKER_UNSEEN);
        guint64 marker = address - CAPTURE_MARKER_TRUNCATED;
        return marker <= MARKER_IDLE ? code_add_marker(code, marker) : NO_ID;
    }

    FunctionId routine = id_map_get(state->routine_ids, file_module);
    if (routine != NO_ID) {
        const char *file = code_function(code, routine)->file;
        return code_add_source_frame(code, &(Site){routine, file, (guint)address});
    }

    ModuleId module = file_module == CAPTURE_MODULE_NONE
                          ? code_add_module(code, &(Module){.kind = MODULE_ANONYMOUS, .path = ""})
                          : id_map_get(state->module_ids, file_module);
    return module != NO_ID ? code_add_frame(code, module, address) : NO_ID;
}

gboolean capture_read_late_name(CaptureState *state, Fields *fields)
{
    guint64 address = fields_number(fields);
    g_autofree char *name = fields_text(fields);
    if (fields->failed)
        return FALSE;

    Code *code = state->profile->code;
    FrameId id = locate(state, CAPTURE_MODULE_NONE, address);
    Function function = {name, code_frame(code, id)->module};
    code_frame(code, id)->routine = (AddressRange){address, address + 1};
    code_name_frame(code, id, &(Site){code_add_function(code, &function)}, 1);
    return TRUE;
}

StackId capture_without_wrapper(const Code *code, StackId stack)
{
    if (stack == NO_ID)
        return NO_ID;

    ModuleId module = code_frame(code, code_stack(code, stack)->frame)->module;
    return code_module(code, module)->kind == MODULE_COLLECTOR ? code_stack(code, stack)->parent
                                                               : stack;
}

gboolean capture_read_frames(CaptureState *state, Fields *fields)
{
    guint64 id = fields_number(fields);
    if (id == CAPTURE_FIRST_FRAME)
        g_array_set_size(state->stack_ids, 0);
    if (id != state->stack_ids->len + CAPTURE_FIRST_FRAME)
        return FALSE;

    for (; fields_remain(fields); id++) {
        guint64 distance = fields_number(fields);
        guint64 module = fields_number(fields);
        guint64 address = fields_number(fields);
        if (fields->failed || distance == 0 || distance > id)
            return FALSE;

        FrameId frame = locate(state, module, address);
        if (frame == NO_ID)
            return FALSE;
        StackId parent = capture_without_wrapper(state->profile->code,
                                                 capture_state_stack(state, id - distance));
        StackId stack = code_add_stack(state->profile->code, parent, frame);
        g_array_append_val(state->stack_ids, stack);
    }
    return TRUE;
}
