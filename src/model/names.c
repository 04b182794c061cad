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

void names_apply(const Names *names, LocationId named, Code *code, LocationId target,
                 IdMap *function_ids)
{
    const Location *source = code_location(names->code, named);
    Location *location = code_location(code, target);
    location->address = source->address;
    location->routine = source->routine;
    location->site_count = 0;

    for (guint depth = 0; depth < source->site_count; depth++) {
        Site site = *code_site(names->code, named, depth);
        FunctionId copied = id_map_get(function_ids, site.function);

        if (copied == NO_ID) {
            Function function = *code_function(names->code, site.function);
            function.module = location->module;
            copied = code_add_function(code, &function);
            id_map_set(function_ids, site.function, copied);
        }
        site.function = copied;
        code_add_site(code, target, &site);
    }
}
