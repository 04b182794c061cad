#include "binary/unit_sites.h"

#include "binary/demangle.h"
#include "binary/parameters.h"
#include "binary/scope_walk.h"

#include <dwarf.h>

typedef struct {
    const ModuleFrames *module;
    Dwarf_Die *skeleton;
    Dwarf_CU *own; /* Of its entries. */
    ScopeWalk *walk;
    const char *folder; /* Where it was compiled. */
    int language;
    IdMap *function_ids; /* By declaration. */
} CompilationUnit;

static const char *text_attribute(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static guint number_attribute(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    return dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &value) == 0 ? value : 0;
}

static const char *linkage_name_of(Dwarf_Die *die)
{
    const char *name = text_attribute(die, DW_AT_linkage_name);
    return name != NULL ? name : text_attribute(die, DW_AT_MIPS_linkage_name);
}

static const char *whole_path(const CompilationUnit *unit, const char *folder, const char *path)
{
    if (path == NULL)
        return NULL;

    /* Reproducible builds record a relative folder, which says nothing about this machine. */
    Strings *strings = unit->module->code->strings;
    if (!g_path_is_absolute(path) && (folder == NULL || !g_path_is_absolute(folder)))
        return strings_bytes(strings, path);

    g_autofree char *absolute =
        g_canonicalize_filename(path, g_path_is_absolute(path) ? "/" : folder);
    return strings_bytes(strings, absolute);
}

/* Not dwarf_decl_file(), which rejects the index 0 that DWARF 5 allows and clang uses. */
static const char *file_attribute(const CompilationUnit *unit, Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word index = 0;
    Dwarf_Die owner;
    Dwarf_Half version = 0;
    Dwarf_Files *files = NULL;

    if (dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &index) != 0 ||
        dwarf_cu_die(attribute.cu, &owner, &version, NULL, NULL, NULL, NULL, NULL) == NULL ||
        (index == 0 && version < 5))
        return NULL;
    if (dwarf_getsrcfiles(&owner, &files, NULL) != 0 &&
        dwarf_getsrcfiles(unit->skeleton, &files, NULL) != 0)
        return NULL;

    const char *folder = text_attribute(&owner, DW_AT_comp_dir);
    return whole_path(unit, folder != NULL ? folder : unit->folder,
                      dwarf_filesrc(files, index, NULL, NULL));
}

static gboolean is_fortran(int language)
{
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
           language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
           language == DW_LANG_Fortran08;
}

static gboolean is_cplusplus(int language)
{
    return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
           language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

/* The symbol of a copy that was not inlined. It names the inlined copies too, so that they all
 * count as one function. */
static const char *symbol_of(const CompilationUnit *unit, Dwarf_Die *declaration)
{
    guint64 entry = scope_walk_entry(unit->walk, declaration);
    if (entry == 0)
        return NULL;

    /* Of code that is shared, it could be another function's. */
    Routine routine = routine_index_find(unit->module->routines, entry + unit->module->bias);
    return routine_names_get_shared(unit->module->names, &routine) == NULL ? routine.symbol : NULL;
}

/* dwz and link-time optimisation declare a function in another unit than that of its code. */
static const ScopeWalk *walk_around(const CompilationUnit *unit, Dwarf_Die *die)
{
    if (die->cu == unit->own)
        return unit->walk;

    ScopeWalk *walk = g_hash_table_lookup(unit->module->other_walks, die->cu);
    Dwarf_Die other;
    if (walk == NULL && dwarf_diecu(die, &other, NULL, NULL) != NULL) {
        walk = scope_walk_new(&other, NULL, 0);
        g_hash_table_insert(unit->module->other_walks, die->cu, walk);
    }
    return walk != NULL ? walk : unit->walk;
}

static const char *qualifier_of(const CompilationUnit *unit, Dwarf_Die *declaration)
{
    return scope_walk_qualifier(walk_around(unit, declaration), declaration);
}

static char *name_type(Dwarf_Die *type, gconstpointer unit)
{
    char *name = scope_walk_type_name(walk_around(unit, type), type);
    if (name != NULL)
        return name;
    return g_strdup(dwarf_diename(type) != NULL ? dwarf_diename(type) : "{unnamed type}");
}

/* gcc gives no mangled name to a C++ function that other units cannot call. NULL for any other. */
static char *name_unmangled(const CompilationUnit *unit, Dwarf_Die *die, Dwarf_Die *declaration)
{
    const char *name = text_attribute(die, DW_AT_name);
    if (!is_cplusplus(unit->language) || name == NULL || linkage_name_of(die) != NULL ||
        (strchr(name, '.') != NULL && strchr(name, '<') == NULL))
        return NULL;

    const char *qualifier = qualifier_of(unit, declaration);
    gboolean has_c_linkage = dwarf_hasattr_integrate(die, DW_AT_external) && *qualifier == '\0' &&
                             strchr(name, '<') == NULL;
    gboolean is_made_up = dwarf_hasattr_integrate(die, DW_AT_artificial) && *qualifier == '\0';
    if (has_c_linkage || is_made_up ||
        !(unit->walk->has_types || walk_around(unit, declaration)->has_types))
        return NULL;

    g_autofree char *parameters = parameters_describe(declaration, name_type, unit);
    return g_strconcat(qualifier, name, parameters, NULL);
}

static char *name_function(const CompilationUnit *unit, Dwarf_Die *die, Dwarf_Die *declaration)
{
    const char *name = text_attribute(die, DW_AT_name);
    const char *symbol = symbol_of(unit, declaration);
    const char *linkage_name = linkage_name_of(die);

    /* C++: only a mangled name has the parameters, and gcc omits it for static functions. */
    if (linkage_name != NULL && symbol_is_mangled(linkage_name))
        return demangle(linkage_name, FALSE);
    if (symbol != NULL && symbol_is_mangled(symbol))
        return demangle(symbol, FALSE);

    char *unmangled = symbol == NULL ? name_unmangled(unit, die, declaration) : NULL;
    if (unmangled != NULL)
        return unmangled;

    /* libc defines __libc_write, and programs call it as write. */
    gboolean is_internal = name == NULL || (name[0] == '_' && !is_fortran(unit->language));
    if (is_internal && symbol != NULL)
        return demangle(symbol, FALSE);
    if (name == NULL)
        return g_strdup("{unnamed function}");

    /* gfortran names an OpenMP body by its symbol, with the module in it already. */
    if (strstr(name, "_MOD_") != NULL)
        return demangle(name, FALSE);

    g_autofree char *plain = strchr(name, '.') != NULL && strchr(name, '<') == NULL
                                 ? demangle(name, FALSE)
                                 : g_strdup(name);
    return g_strconcat(qualifier_of(unit, declaration), plain, NULL);
}

/* Without its function. Line 0 is the compiler's way to say that an instruction has no line. */
static Site line_at(const CompilationUnit *unit, guint64 address)
{
    Dwarf_Line *row =
        address >= unit->walk->discarded_end ? dwarf_getsrc_die(unit->skeleton, address) : NULL;
    int line = 0;

    if (dwarf_lineno(row, &line) != 0 || line <= 0)
        return (Site){0};
    return (Site){.file = whole_path(unit, unit->folder, dwarf_linesrc(row, NULL, NULL)),
                  .line = line};
}

/* Several rows can share an address. The first is where the function begins. */
static Site first_line_at(const CompilationUnit *unit, guint64 address)
{
    Site site = line_at(unit, address);
    Dwarf_Lines *rows = NULL;
    size_t count = 0;
    size_t low = 0;
    if (site.file == NULL || dwarf_getsrclines(unit->skeleton, &rows, &count) != 0)
        return site;

    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        Dwarf_Addr start = 0;
        bool is_end = false;
        dwarf_lineaddr(dwarf_onesrcline(rows, middle), &start);
        dwarf_lineendsequence(dwarf_onesrcline(rows, middle), &is_end);
        if (start < address || (start == address && is_end))
            low = middle + 1;
        else
            high = middle;
    }

    Dwarf_Line *row = dwarf_onesrcline(rows, low);
    Dwarf_Addr start = 0;
    int line = 0;
    if (dwarf_lineaddr(row, &start) != 0 || start != address || dwarf_lineno(row, &line) != 0 ||
        line <= 0)
        return site;
    return (Site){.file = whole_path(unit, unit->folder, dwarf_linesrc(row, NULL, NULL)),
                  .line = line};
}

/* NULL for any other function. The entry of a task has only a linkage name. */
static const char *ownerless_body_name(Dwarf_Die *die)
{
    const char *name = text_attribute(die, DW_AT_name);
    if (name == NULL)
        name = linkage_name_of(die);
    gboolean is_body =
        name != NULL && (g_str_has_prefix(name, ".omp") || g_str_has_prefix(name, ".red_"));
    return is_body ? name : NULL;
}

static gboolean is_ownerless_body(Dwarf_Die *die)
{
    return ownerless_body_name(die) != NULL;
}

typedef struct {
    const CompilationUnit *unit;
    const Function *body;
    Dwarf_Die owner;
    guint owner_line; /* 0 until one is found. */
} OwnerSearch;

/* A lambda begins below its function's first line, and may end above the directive. */
static gboolean is_within_a_function(Dwarf_Die *die)
{
    const char *linkage_name = text_attribute(die, DW_AT_linkage_name);
    return linkage_name != NULL && g_str_has_prefix(linkage_name, "_ZZ");
}

static int consider_as_owner(Dwarf_Die *die, void *data)
{
    OwnerSearch *search = data;
    guint line = number_attribute(die, DW_AT_decl_line);

    if (line > search->owner_line && line <= search->body->line && !is_ownerless_body(die) &&
        !is_within_a_function(die) &&
        file_attribute(search->unit, die, DW_AT_decl_file) == search->body->file) {
        search->owner = *die;
        search->owner_line = line;
    }
    return DWARF_CB_OK;
}

/* Before version 17, clang does not name an OpenMP body after the function that holds its
 * directive. That is the last one to begin above it. */
static char *name_after_owner(const CompilationUnit *unit, Dwarf_Die *die, const Function *body)
{
    OwnerSearch search = {unit, body};
    Dwarf_Die root;

    if (dwarf_diecu(die, &root, NULL, NULL) != NULL)
        dwarf_getfuncs(&root, consider_as_owner, &search, 0);
    if (search.owner_line == 0)
        return NULL;

    Dwarf_Die declaration = scope_declaration(search.owner);
    g_autofree char *owner = name_function(unit, &search.owner, &declaration);
    return g_strconcat(owner, ownerless_body_name(die), NULL);
}

/* A static function of a header may have a symbol in one unit and none in another, and the two
 * names can differ in their spelling. The first serves for both. Only their symbols tell some
 * instances of a template apart. */
static FunctionId add_function(const CompilationUnit *unit, Dwarf_Die *die, Dwarf_Die *declaration,
                               const Function *function)
{
    g_autofree char *unmangled = name_unmangled(unit, die, declaration);
    if (unmangled == NULL || function->file == NULL ||
        strchr(text_attribute(die, DW_AT_name), '<') != NULL ||
        strchr(qualifier_of(unit, declaration), '<') != NULL)
        return code_add_function(unit->module->code, function);

    g_autofree char *key = g_strdup_printf("%s %u %s", function->file, function->line, unmangled);
    gpointer id = NULL;
    if (!g_hash_table_lookup_extended(unit->module->static_functions, key, NULL, &id)) {
        id = GUINT_TO_POINTER(code_add_function(unit->module->code, function));
        g_hash_table_insert(unit->module->static_functions, g_steal_pointer(&key), id);
    }
    return GPOINTER_TO_UINT(id);
}

static FunctionId function_of(const CompilationUnit *unit, Dwarf_Die *die)
{
    Dwarf_Die declaration = scope_declaration(*die);
    guint64 key = GPOINTER_TO_SIZE(declaration.addr);
    FunctionId id = id_map_get(unit->function_ids, key);
    if (id != NO_ID)
        return id;

    g_autofree char *name = name_function(unit, die, &declaration);
    Function function = {
        .name = name,
        .module = unit->module->module,
        .file = file_attribute(unit, die, DW_AT_decl_file),
        .line = number_attribute(die, DW_AT_decl_line),
    };

    /* gcc gives a lambda's place only to its type. */
    Dwarf_Die type;
    if (function.line == 0 && parameters_find_class(&declaration, &type)) {
        function.file = file_attribute(unit, &type, DW_AT_decl_file);
        function.line = number_attribute(&type, DW_AT_decl_line);
    }

    /* The body of an OpenMP region has no declaration, and begins at its directive. */
    guint64 entry = scope_walk_entry(unit->walk, &declaration);
    if (function.line == 0 && entry != 0) {
        Site start = first_line_at(unit, entry);
        function.file = start.file;
        function.line = start.line;
    }

    g_autofree char *owned = is_ownerless_body(die) ? name_after_owner(unit, die, &function) : NULL;
    if (owned != NULL)
        function.name = owned;
    id = add_function(unit, die, &declaration, &function);
    id_map_set(unit->function_ids, key, id);
    return id;
}

/* The debug information describes only one of the functions that share their code. */
static FunctionId with_sharers(const ModuleFrames *module, guint index, FunctionId id)
{
    Routine routine = routine_index_find(module->routines, module->addresses[index] + module->bias);
    Function function = *code_function(module->code, id);
    function.name = routine_names_get_shared(module->names, &routine);
    return function.name != NULL ? code_add_function(module->code, &function) : id;
}

static void add_sites(const CompilationUnit *unit, guint index)
{
    const ModuleFrames *module = unit->module;
    Site site = line_at(unit, module->addresses[index]);

    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(Site));

    for (guint32 next = unit->walk->innermost[index]; next != NO_ID;) {
        DwarfScope *scope = &g_array_index(unit->walk->scopes, DwarfScope, next);
        site.function = function_of(unit, &scope->die);
        if (scope->caller == NO_ID)
            site.function = with_sharers(module, index, site.function);
        g_array_append_val(sites, site);

        next = scope->caller;
        if (next != NO_ID) {
            site.file = file_attribute(unit, &scope->die, DW_AT_call_file);
            site.line = number_attribute(&scope->die, DW_AT_call_line);
        }
    }
    code_name_frame(module->code, module->frames[index], (Site *)sites->data, sites->len);
}

/* Assembly has lines and no entries for its functions, as has a unit whose .dwo file is lost. */
static void add_site_from_line(const CompilationUnit *unit, guint index)
{
    const ModuleFrames *module = unit->module;
    Site site = line_at(unit, module->addresses[index]);
    Routine routine = routine_index_find(module->routines, module->addresses[index] + module->bias);
    if (site.file == NULL || routine.symbol == NULL)
        return;

    const char *name = routine_names_get(module->names, &routine);
    site.function = code_add_function(module->code, &(Function){name, module->module});
    code_name_frame(module->code, module->frames[index], &site, 1);
}

/* The indexes of the addresses in the unit that have no sites yet. */
static GArray *find_own_addresses(const ModuleFrames *module, Dwarf_Die *unit)
{
    GArray *indexes = g_array_new(FALSE, FALSE, sizeof(guint));
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;

    for (ptrdiff_t next = 0; (next = dwarf_ranges(unit, next, &base, &start, &end)) > 0;) {
        guint i = count_addresses_below(module->addresses, module->count, start);
        for (; start != 0 && i < module->count && module->addresses[i] < end; i++) {
            if (code_frame(module->code, module->frames[i])->scope == NO_ID)
                g_array_append_val(indexes, i);
        }
    }
    return indexes;
}

void unit_sites_add(const ModuleFrames *module, Dwarf_Die *skeleton, Dwarf_Die *unit)
{
    g_autoptr(GArray) indexes = find_own_addresses(module, skeleton);
    if (indexes->len == 0)
        return;

    g_autoptr(ScopeWalk) walk = scope_walk_new(unit, module->addresses, module->count);
    g_autoptr(IdMap) function_ids = id_map_new();
    CompilationUnit state = {
        .module = module,
        .skeleton = skeleton,
        .own = unit->cu,
        .walk = walk,
        .folder = text_attribute(skeleton, DW_AT_comp_dir),
        .language = dwarf_srclang(unit),
        .function_ids = function_ids,
    };

    for (guint i = 0; i < indexes->len; i++) {
        guint index = g_array_index(indexes, guint, i);
        if (code_frame(module->code, module->frames[index])->scope != NO_ID)
            continue;
        if (walk->innermost[index] != NO_ID)
            add_sites(&state, index);
        else
            add_site_from_line(&state, index);
    }
}
