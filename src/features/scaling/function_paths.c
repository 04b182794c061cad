#include "features/scaling/function_paths.h"

static gboolean has_function(const FunctionPaths *paths, guint32 path, FunctionId function)
{
    for (; path != NO_ID; path = function_path(paths, path)->parent) {
        if (function_path(paths, path)->function == function)
            return TRUE;
    }
    return FALSE;
}

static guint32 extend(FunctionPaths *paths, IdMap *extensions, guint32 path, FunctionId function)
{
    guint64 key = id_pair(path, function);
    guint32 extended = id_map_get(extensions, key);
    if (extended != NO_ID)
        return extended;

    extended = path;
    if (!has_function(paths, path, function)) {
        extended = paths->paths->len;
        g_array_append_vals(paths->paths, &(FunctionPath){path, function}, 1);
    }
    id_map_set(extensions, key, extended);
    return extended;
}

static FunctionPaths *paths_new(const Query *query)
{
    const Code *code = query->code;
    g_autoptr(IdMap) extensions = id_map_new();
    FunctionPaths *paths = g_new(FunctionPaths, 1);
    paths->paths = g_array_new(FALSE, FALSE, sizeof(FunctionPath));
    paths->by_stack = g_new(guint32, code->stacks->len + 1);

    for (StackId id = 0; id < code->stacks->len; id++) {
        const Stack *stack = code_stack(code, id);
        guint32 path = stack->parent != NO_ID ? paths->by_stack[stack->parent] : NO_ID;
        for (guint depth = code_site_count(code, stack->frame); depth-- > 0;)
            path = extend(paths, extensions, path, code_site(code, stack->frame, depth)->function);
        paths->by_stack[id] = path;
    }
    return paths;
}

static void paths_free(FunctionPaths *paths)
{
    g_array_unref(paths->paths);
    g_free(paths->by_stack);
    g_free(paths);
}

QUERY_DEFINE_CACHED(const FunctionPaths *, query_function_paths, paths_new, paths_free)
