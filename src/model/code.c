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
    code->sites = g_array_new(FALSE, FALSE, sizeof(Site));
    code->locations = g_array_new(FALSE, FALSE, sizeof(Location));
    code->stacks = g_array_new(FALSE, FALSE, sizeof(Stack));
    code->folded_stacks = g_array_new(FALSE, FALSE, sizeof(StackId));
    code->module_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    code->function_ids = g_hash_table_new_full(hash_function, equal_functions, g_free, NULL);
    code->location_ids = g_ptr_array_new_with_free_func((GDestroyNotify)id_map_free);
    code->stack_ids = id_map_new();
    return code;
}

void code_free(Code *code)
{
    g_array_unref(code->modules);
    g_array_unref(code->functions);
    g_array_unref(code->sites);
    g_array_unref(code->locations);
    g_array_unref(code->stacks);
    g_array_unref(code->folded_stacks);
    g_hash_table_unref(code->module_ids);
    g_hash_table_unref(code->function_ids);
    g_ptr_array_unref(code->location_ids);
    id_map_free(code->stack_ids);
    g_free(code);
}

/* Copies of one build under different paths, as on the nodes of a cluster, are one module. */
static char *identity_of(const Module *module)
{
    if (module->build_id != NULL)
        return g_strdup(module->build_id);
    return g_strdup_printf("%d %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %s", module->kind,
                           module->file_size, module->file_mtime, module->path);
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
    default:
        return text_base_name(module->path);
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
    copy.build_id = strings_bytes(code->strings, module->build_id);

    ModuleId id = code->modules->len;
    g_array_append_val(code->modules, copy);
    g_ptr_array_add(code->location_ids, id_map_new());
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

LocationId code_add_location(Code *code, ModuleId module, guint64 address)
{
    IdMap *ids = g_ptr_array_index(code->location_ids, module);
    LocationId id = id_map_get(ids, address);

    if (id == NO_ID) {
        Location location = {.module = module, .address = address};
        id = code->locations->len;
        g_array_append_val(code->locations, location);
        id_map_set(ids, address, id);
    }
    return id;
}

LocationId code_add_marker(Code *code, Marker marker)
{
    ModuleId markers = code_add_module(code, &(Module){.kind = MODULE_MARKERS, .path = ""});
    return code_add_location(code, markers, marker);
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
    };
    return names[marker < MARKER_COUNT ? marker : MARKER_TRUNCATED];
}

Marker code_marker_at(const Code *code, LocationId location)
{
    const Location *place = code_location(code, location);
    gboolean is_marker =
        code_module(code, place->module)->kind == MODULE_MARKERS && place->address < MARKER_COUNT;
    return is_marker ? (Marker)place->address : MARKER_COUNT;
}

StackId code_add_stack(Code *code, StackId parent, LocationId location)
{
    StackId id = id_map_get(code->stack_ids, id_pair(parent, location));

    if (id == NO_ID) {
        Stack stack = {parent, location};
        id = code->stacks->len;
        g_array_append_val(code->stacks, stack);
        id_map_set(code->stack_ids, id_pair(parent, location), id);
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

LocationId code_find_location(const Code *code, ModuleId module, guint64 address)
{
    return id_map_get(g_ptr_array_index(code->location_ids, module), address);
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

void code_add_site(Code *code, LocationId location, const Site *site)
{
    Location *owner = code_location(code, location);
    if (owner->site_count++ == 0)
        owner->first_site = code->sites->len;

    Site copy = *site;
    copy.file = strings_text(code->strings, site->file);
    g_array_append_val(code->sites, copy);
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
    return ORDER_ASCENDING(code_location(code, *(const LocationId *)first)->address,
                           code_location(code, *(const LocationId *)second)->address);
}

void code_sort_by_address(const Code *code, GArray *locations)
{
    g_array_sort_with_data(locations, compare_addresses, (gpointer)code);
}
