#include "model/names.h"

enum {
    STRING_BLOCK_SIZE = 16 * 1024,
};

Names *names_new(void)
{
    Names *names = g_new(Names, 1);
    names->strings = g_string_chunk_new(STRING_BLOCK_SIZE);
    names->code = code_new(names->strings);
    names->loops = loops_new();
    return names;
}

void names_free(Names *names)
{
    loops_free(names->loops);
    code_free(names->code);
    g_string_chunk_free(names->strings);
    g_free(names);
}

guint names_count_nameless(const Names *names, ModuleId module)
{
    guint count = 0;
    for (FunctionId id = 0; id < names->code->functions->len; id++) {
        const Function *function = code_function(names->code, id);
        count += function->module == module && function->is_nameless;
    }
    return count;
}

/* NOLINTNEXTLINE(misc-no-recursion): the readers bound the depth of inlining. */
static ScopeId copy_scope(const Names *names, ScopeId id, Code *code, ModuleId module,
                          IdMap *function_ids)
{
    if (id == NO_ID)
        return NO_ID;

    const Scope *scope = code_scope(names->code, id);
    ScopeId parent = copy_scope(names, scope->parent, code, module, function_ids);
    Site site = scope->site;

    if (id_map_get(function_ids, site.function) == NO_ID) {
        Function function = *code_function(names->code, site.function);
        function.module = module;
        id_map_set(function_ids, site.function, code_add_function(code, &function));
    }
    site.function = id_map_get(function_ids, site.function);
    site.file = strings_text(code->strings, site.file);
    return code_add_scope(code, parent, &site);
}

void names_apply(const Names *names, FrameId named, Code *code, FrameId target, IdMap *function_ids)
{
    const Frame *source = code_frame(names->code, named);
    Frame *frame = code_frame(code, target);
    frame->address = source->address;
    frame->routine = source->routine;
    frame->scope = copy_scope(names, source->scope, code, frame->module, function_ids);
}

void names_apply_loops(const Names *names, ModuleId module, Code *code, ModuleId target,
                       Loops *loops, IdMap *function_ids)
{
    for (guint i = 0; i < names->loops->routines->len; i++) {
        const RoutineLoops *source = loops_routine(names->loops, i);
        if (source->module != module)
            continue;

        RoutineLoops *copy = loops_add_routine(loops, target, source->range, source->build);
        g_array_append_vals(copy->spans, source->spans->data, source->spans->len);
        g_array_append_vals(copy->loops, source->loops->data, source->loops->len);
        for (guint32 index = 0; index < copy->loops->len; index++) {
            MachineLoop *loop = routine_loop(copy, index);
            loop->scope = copy_scope(names, loop->scope, code, target, function_ids);
        }
    }
}
