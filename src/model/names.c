#include "model/names.h"

enum {
    STRING_BLOCK_SIZE = 16 * 1024,
};

Names *names_new(void)
{
    Names *names = g_new(Names, 1);
    names->strings = g_string_chunk_new(STRING_BLOCK_SIZE);
    names->code = code_new(names->strings);
    return names;
}

void names_free(Names *names)
{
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

void names_apply(const Names *names, FrameId named, Code *code, FrameId target, IdMap *function_ids)
{
    const Frame *source = code_frame(names->code, named);
    Frame *frame = code_frame(code, target);
    frame->address = source->address;
    frame->routine = source->routine;
    frame->scope = NO_ID;

    for (guint depth = code_site_count(names->code, named); depth-- > 0;) {
        Site site = *code_site(names->code, named, depth);
        FunctionId copied = id_map_get(function_ids, site.function);

        if (copied == NO_ID) {
            Function function = *code_function(names->code, site.function);
            function.module = frame->module;
            copied = code_add_function(code, &function);
            id_map_set(function_ids, site.function, copied);
        }
        site.function = copied;
        site.file = strings_text(code->strings, site.file);
        frame->scope = code_add_scope(code, frame->scope, &site);
    }
}
