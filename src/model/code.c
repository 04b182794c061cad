#include "model/code.h"

#include "model/order.h"

#include <glib/gi18n.h>

/* Strings are interned, so their pointers can stand for them. */

static guint hash_function(gconstpointer key)
{
    const Function *function = key;
    return g_direct_hash(function->name) * 31 + function->module + function->line;
}

static gboolean equal_functions(gconstpointer first, gconstpointer second)
{
    const Function *a = first;
    const Function *b = second;
    return a->name == b->name && a->module == b->module && a->file == b->file && a->line == b->line;
}

Code *code_new(Strings *strings)
{
    Code *code = g_new0(Code, 1);
    code->strings = strings;
    code->modules = g_array_new(FALSE, FALSE, sizeof(Module));
    code->functions = g_array_new(FALSE, FALSE, sizeof(Function));
    code->scopes = g_array_new(FALSE, FALSE, sizeof(Scope));
    code->frames = g_array_new(FALSE, FALSE, sizeof(Frame));
    code->stacks = g_array_new(FALSE, FALSE, sizeof(Stack));

    code->module_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    code->function_ids = g_hash_table_new_full(hash_function, equal_functions, g_free, NULL);
    code->frame_ids = g_ptr_array_new_with_free_func((GDestroyNotify)id_map_free);
    code->scope_ids = id_map_new();
    code->source_frame_ids = id_map_new();
    code->stack_ids = id_map_new();
    return code;
}

Code *code_copy_without_stacks(const Code *code)
{
    Code copy = {
        .strings = code->strings,
        .modules = g_array_ref(code->modules),
        .functions = g_array_ref(code->functions),
        .scopes = g_array_copy(code->scopes),
        .frames = g_array_copy(code->frames),
        .stacks = g_array_new(FALSE, FALSE, sizeof(Stack)),
        .module_ids = g_hash_table_ref(code->module_ids),
        .function_ids = g_hash_table_ref(code->function_ids),
        .frame_ids = g_ptr_array_ref(code->frame_ids),
        .scope_ids = id_map_copy(code->scope_ids),
        .source_frame_ids = id_map_copy(code->source_frame_ids),
        .stack_ids = id_map_new(),
    };
    return g_memdup2(&copy, sizeof copy);
}

void code_free(Code *code)
{
    g_array_unref(code->modules);
    g_array_unref(code->functions);
    g_array_unref(code->scopes);
    g_array_unref(code->frames);
    g_array_unref(code->stacks);

    g_hash_table_unref(code->module_ids);
    g_hash_table_unref(code->function_ids);
    g_ptr_array_unref(code->frame_ids);
    id_map_free(code->scope_ids);
    id_map_free(code->source_frame_ids);
    id_map_free(code->stack_ids);
    g_free(code);
}

/* Copies of one build under different paths, as on the nodes of a cluster, are one module. */
static char *identity_of(const Module *module)
{
    if (module->build_id != NULL)
        return g_strdup(module->build_id);

    /* Its frames are lines, which mean the same in a copy with another date. */
    if (module->kind == MODULE_SCRIPT)
        return g_strconcat("script ", module->path, NULL);
    return g_strdup_printf("%d %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %s", module->kind,
                           module->file_size, module->file_mtime, module->path);
}

/* Every package has an __init__.py, so that goes with its folder. */
static const char *name_of_script(const char *path)
{
    const char *name = text_base_name(path);
    if (name == path || strcmp(name, "__init__.py") != 0)
        return name;

    const char *slash = g_strrstr_len(path, name - 1 - path, "/");
    return slash != NULL ? slash + 1 : path;
}

static const char *name_of(const Module *module)
{
    switch (module->kind) {
    case MODULE_VDSO:
        return "[vdso]";
    case MODULE_ANONYMOUS:
        return _("[anonymous memory]");
    case MODULE_MARKERS:
        return _("[no code]");
    case MODULE_SCRIPT:
        return name_of_script(module->path);
    default:
        return text_base_name(module->path);
    }
}

static Category category_of(const Module *module)
{
    switch (module->kind) {
    case MODULE_PROGRAM:
        return category_within_python(module->path, CATEGORY_PROGRAM);
    case MODULE_LIBRARY:
        return category_within_python(module->path,
                                      category_of_library(text_base_name(module->path)));
    case MODULE_SCRIPT:
        return category_of_script(module->path);
    case MODULE_ANONYMOUS:
        return CATEGORY_GENERATED;
    default:
        return CATEGORY_SYSTEM;
    }
}

ModuleId code_add_module(Code *code, const Module *module)
{
    g_autofree char *identity = identity_of(module);
    gpointer known = NULL;
    if (g_hash_table_lookup_extended(code->module_ids, identity, NULL, &known))
        return GPOINTER_TO_UINT(known);

    Module copy = *module;
    copy.path = strings_bytes(code->strings, module->path);
    copy.name = strings_text(code->strings, name_of(module));
    copy.category = category_of(module);
    copy.build_id = strings_bytes(code->strings, module->build_id);

    ModuleId id = code->modules->len;
    g_array_append_val(code->modules, copy);
    g_ptr_array_add(code->frame_ids, id_map_new());
    g_hash_table_insert(code->module_ids, g_steal_pointer(&identity), GUINT_TO_POINTER(id));
    return id;
}

FunctionId code_add_function(Code *code, const Function *function)
{
    Function copy = *function;
    copy.name = strings_text(code->strings, function->name);
    copy.file = strings_text(code->strings, function->file);

    gpointer known = NULL;
    if (g_hash_table_lookup_extended(code->function_ids, &copy, NULL, &known))
        return GPOINTER_TO_UINT(known);

    FunctionId id = code->functions->len;
    g_array_append_val(code->functions, copy);
    g_hash_table_insert(code->function_ids, g_memdup2(&copy, sizeof copy), GUINT_TO_POINTER(id));
    return id;
}

FrameId code_add_frame(Code *code, ModuleId module, guint64 address)
{
    IdMap *ids = g_ptr_array_index(code->frame_ids, module);
    FrameId id = id_map_get(ids, address);

    if (id == NO_ID) {
        gboolean is_marker = code_module(code, module)->kind == MODULE_MARKERS;
        Frame frame = {is_marker ? FRAME_MARKER : FRAME_NATIVE, module, address, .scope = NO_ID};
        id = code->frames->len;
        g_array_append_val(code->frames, frame);
        id_map_set(ids, address, id);
    }
    return id;
}

FrameId code_add_marker(Code *code, Marker marker)
{
    ModuleId markers = code_add_module(code, &(Module){.kind = MODULE_MARKERS, .path = ""});
    return code_add_frame(code, markers, marker);
}

FrameId code_add_source_frame(Code *code, const Site *site)
{
    return code_add_frame_of_scope(code, code_add_scope(code, NO_ID, site));
}

FrameId code_add_frame_of_scope(Code *code, ScopeId scope)
{
    FrameId id = id_map_get(code->source_frame_ids, scope);

    if (id == NO_ID) {
        ModuleId module = code_function(code, code_scope(code, scope)->site.function)->module;
        Frame frame = {FRAME_SOURCE, module, .routine = {0, 1}, scope};
        id = code->frames->len;
        g_array_append_val(code->frames, frame);
        id_map_set(code->source_frame_ids, scope, id);
    }
    return id;
}

const char *marker_name(guint64 marker)
{
    /* Not translated, since scripts see them as the names of functions. */
    static const char *const names[MARKER_COUNT] = {
        [MARKER_TRUNCATED] = "[truncated]",
        [MARKER_WORKER] = "[OpenMP worker]",
        [MARKER_BARRIER] = "[OpenMP barrier wait]",
        [MARKER_LOCK] = "[OpenMP lock wait]",
        [MARKER_IDLE] = "[OpenMP idle]",
        [MARKER_RUNTIME] = "[OpenMP runtime]",
        [MARKER_UNSEEN] = "[not seen]",
    };
    return names[marker < MARKER_COUNT ? marker : MARKER_TRUNCATED];
}

Marker code_marker_at(const Code *code, FrameId frame)
{
    const Frame *place = code_frame(code, frame);
    gboolean is_marker = place->kind == FRAME_MARKER && place->address < MARKER_COUNT;
    return is_marker ? (Marker)place->address : MARKER_COUNT;
}

StackId code_add_stack(Code *code, StackId parent, FrameId frame)
{
    StackId id = id_map_get(code->stack_ids, id_pair(parent, frame));

    if (id == NO_ID) {
        Stack stack = {parent, frame};
        id = code->stacks->len;
        g_array_append_val(code->stacks, stack);
        id_map_set(code->stack_ids, id_pair(parent, frame), id);
    }
    return id;
}

ModuleId code_find_module(const Code *code, const Module *module)
{
    g_autofree char *identity = identity_of(module);
    gpointer id = NULL;
    return g_hash_table_lookup_extended(code->module_ids, identity, NULL, &id)
               ? GPOINTER_TO_UINT(id)
               : NO_ID;
}

FrameId code_find_frame(const Code *code, ModuleId module, guint64 address)
{
    return id_map_get(g_ptr_array_index(code->frame_ids, module), address);
}

FunctionId code_find_function_of(const Code *code, const Code *other, FunctionId id)
{
    if (id == NO_ID)
        return NO_ID;

    const char *path = code_module(other, code_function(other, id)->module)->path;
    for (FunctionId own = 0; own < code->functions->len; own++) {
        if (code_compare_functions_across(code, own, other, id) == 0 &&
            g_strcmp0(code_module(code, code_function(code, own)->module)->path, path) == 0)
            return own;
    }
    return NO_ID;
}

ScopeId code_add_scope(Code *code, ScopeId parent, const Site *site)
{
    /* The key is a hash, so another scope may have it. This one then takes the next that is free.
     */
    guint64 key = id_pair(parent, site_hash(site));
    for (ScopeId id; (id = id_map_get(code->scope_ids, key)) != NO_ID; key++) {
        if (code_scope(code, id)->parent == parent &&
            site_equals(&code_scope(code, id)->site, site))
            return id;
    }

    Scope scope = {*site, parent, parent != NO_ID ? code_scope(code, parent)->depth + 1 : 0};
    id_map_set(code->scope_ids, key, code->scopes->len);
    g_array_append_val(code->scopes, scope);
    return code->scopes->len - 1;
}

void code_name_frame(Code *code, FrameId frame, const Site *sites, guint count)
{
    ScopeId scope = NO_ID;
    while (count-- > 0) {
        Site site = sites[count];
        site.file = strings_text(code->strings, site.file);
        scope = code_add_scope(code, scope, &site);
    }
    code_frame(code, frame)->scope = scope;
}

guint site_hash(gconstpointer key)
{
    const Site *site = key;
    guint64 mixed = (GPOINTER_TO_SIZE(site->file) ^ id_pair(site->function, site->line)) *
                    G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return mixed >> 32;
}

gboolean site_equal_keys(gconstpointer first, gconstpointer second)
{
    return site_equals(first, second);
}

Category code_site_category(const Code *code, const Site *site)
{
    const Function *function = code_function(code, site->function);
    const Module *module = code_module(code, function->module);
    if (module->kind == MODULE_SCRIPT)
        return module->category;
    return category_of_function(module->category, function->name, site->file);
}

int code_compare_functions(const Code *code, FunctionId first, FunctionId second)
{
    return code_compare_functions_across(code, first, code, second);
}

int code_compare_functions_across(const Code *first_code, FunctionId first, const Code *second_code,
                                  FunctionId second)
{
    const Function *a = code_function(first_code, first);
    const Function *b = code_function(second_code, second);

    int order = strcmp(a->name, b->name);
    if (order == 0)
        order = strcmp(code_module(first_code, a->module)->name,
                       code_module(second_code, b->module)->name);
    if (order == 0)
        order = g_strcmp0(a->file, b->file);
    return order != 0 ? order : ORDER_ASCENDING(a->line, b->line);
}

static gboolean begins_with_name(const char *text, const char *name)
{
    if (!g_str_has_prefix(text, name))
        return FALSE;

    const char *rest = text + strlen(name);
    return *rest == '\0' || *rest == '(' || g_str_has_prefix(rest, FUNCTION_SHARING_MARK) ||
           g_str_has_prefix(rest, FUNCTION_ORIGIN_MARK);
}

gboolean function_is_named(const Function *function, const char *name)
{
    const char *part = function->name;
    while (!begins_with_name(part, name)) {
        const char *mark = strstr(part, FUNCTION_SHARING_MARK);
        if (mark == NULL)
            return FALSE;
        part = mark + strlen(FUNCTION_SHARING_MARK);
    }
    return TRUE;
}

char *site_format(const Site *site)
{
    return g_strdup_printf("%s:%u", text_base_name(site->file), site->line);
}

static int compare_addresses(gconstpointer first, gconstpointer second, gpointer code)
{
    return ORDER_ASCENDING(code_frame(code, *(const FrameId *)first)->address,
                           code_frame(code, *(const FrameId *)second)->address);
}

void code_sort_by_address(const Code *code, GArray *frames)
{
    g_array_sort_with_data(frames, compare_addresses, (gpointer)code);
}
