/* The code that ran: modules, addresses, what they are in the source, and call stacks.
 * Everything is interned, and referred to by its index. */
#pragma once

#include "model/id_map.h"
#include "model/text.h"

typedef guint32 ModuleId;
typedef guint32 FunctionId;
typedef guint32 LocationId;
typedef guint32 StackId;

typedef enum {
    MODULE_LIBRARY,
    MODULE_PROGRAM,
    MODULE_COLLECTOR, /* Our own library. */
    MODULE_VDSO,
    MODULE_ANONYMOUS, /* Code outside every file, as a JIT compiler makes it. */
    MODULE_MARKERS,   /* No code: its addresses are Markers. */
} ModuleKind;

typedef enum {
    MARKER_TRUNCATED,
    MARKER_WORKER, /* Between the stack that forked a parallel region and a worker's own. */
    MARKER_BARRIER,
    MARKER_LOCK,
    MARKER_IDLE,
    MARKER_RUNTIME, /* Stands for the frames of the OpenMP runtime. */
    MARKER_COUNT,
} Marker;

typedef struct {
    guint64 start;
    guint64 end;
} AddressRange;

/* Why debug information that a file does have could not be read. */
typedef enum {
    DEBUG_FAULT_NONE,
    DEBUG_FAULT_ZSTD, /* It is compressed so, and neither we nor elfutils have libzstd. */
    DEBUG_FAULT_DAMAGED,
    DEBUG_FAULT_COUNT,
} DebugFault;

typedef struct {
    ModuleKind kind;
    const char *path;     /* As recorded, in bytes. */
    const char *name;     /* For display. */
    const char *build_id; /* In hexadecimal, or NULL. */
    guint64 file_size;
    guint64 file_mtime;
    AddressRange text; /* Empty if the file could not be read. */
    gboolean has_line_numbers;
    const char *found_path; /* Where that very build is now, or NULL. */
    DebugFault debug_fault;
} Module;

/* In the name of code that several functions share: "smooth_x or smooth_y". */
#define FUNCTION_SHARING_MARK " or "

/* Begins what tells namesakes apart that have no file and line: "setup [in mesh.c]". */
#define FUNCTION_ORIGIN_MARK " [in "

/* A routine: one function of the source, with all its inlined copies and clones. Two pieces of code
 * are one routine if, and only if, they agree in name, module, file and line. Whoever makes a name
 * puts into it whatever else tells two functions apart, such as their parameters. */
typedef struct {
    const char *name;
    ModuleId module;
    const char *file; /* Where it is defined, or NULL. */
    guint line;
    gboolean is_nameless; /* Its name is only a module and an address. */

    /* For the body of an OpenMP construct: the function that holds it, or if that is unknown the
     * file and NO_ID. Otherwise NULL. */
    const char *owner;
    FunctionId owner_id;
} Function;

/* A line within a function. */
typedef struct {
    FunctionId function;
    const char *file; /* NULL without debug information. */
    guint line;
} Site;

/* An instruction. Its sites run from the innermost inlined function out to the routine that the
 * compiler emitted; it has none until it is symbolised. */
typedef struct {
    ModuleId module;
    guint64 address;
    AddressRange routine;
    guint32 first_site;
    guint32 site_count;
} Location;

/* A parent's id is always lower than its children's. */
typedef struct {
    StackId parent; /* NO_ID for an outermost frame. */
    LocationId location;
} Stack;

typedef struct {
    Strings *strings;
    GArray *modules;
    GArray *functions;
    GArray *sites;
    GArray *locations;
    GArray *stacks;
    GArray *folded_stacks; /* By stack, so far as it goes: the same without OpenMP's own frames. */

    GHashTable *module_ids;
    GHashTable *function_ids;
    GPtrArray *location_ids; /* An IdMap for each module. */
    IdMap *stack_ids;
} Code;

Code *code_new(Strings *strings);
void code_free(Code *code);

/* These copy the strings, and return the id of an equal entry if there is one. */
ModuleId code_add_module(Code *code, const Module *module);
FunctionId code_add_function(Code *code, const Function *function);
LocationId code_add_location(Code *code, ModuleId module, guint64 address);
LocationId code_add_marker(Code *code, Marker marker);
StackId code_add_stack(Code *code, StackId parent, LocationId location);

/* NO_ID if there is none. */
ModuleId code_find_module(const Code *code, const Module *module);
LocationId code_find_location(const Code *code, ModuleId module, guint64 address);

/* The function that is `id` in another loading of the same run. NO_ID gives NO_ID. */
FunctionId code_find_function_of(const Code *code, const Code *other, FunctionId id);

/* A location's sites are added one after the other, innermost first. */
void code_add_site(Code *code, LocationId location, const Site *site);

/* An order that does not depend on the order of loading, for breaking ties. */
int code_compare_functions(const Code *code, FunctionId first, FunctionId second);

/* The same order across two runs, in which modules go by their names. 0 means the same routine. */
int code_compare_functions_across(const Code *first_code, FunctionId first, const Code *second_code,
                                  FunctionId second);

/* Whether a user who gives `name` means this function. The parameters and the origin may be left
 * out, and shared code goes by each of its names. */
gboolean function_is_named(const Function *function, const char *name);

/* Sorts an array of the LocationIds of one module. */
void code_sort_by_address(const Code *code, GArray *locations);

const char *marker_name(guint64 marker);

static inline gboolean marker_is_wait(Marker marker)
{
    return marker == MARKER_BARRIER || marker == MARKER_LOCK || marker == MARKER_IDLE;
}

/* MARKER_COUNT if the location is code. */
Marker code_marker_at(const Code *code, LocationId location);

static inline gboolean site_equals(const Site *first, const Site *second)
{
    return first->function == second->function && first->file == second->file &&
           first->line == second->line;
}

/* As "solver.c:42". The site must have a file. */
char *site_format(const Site *site);

static inline Module *code_module(const Code *code, ModuleId id)
{
    return &g_array_index(code->modules, Module, id);
}

static inline const Function *code_function(const Code *code, FunctionId id)
{
    return &g_array_index(code->functions, Function, id);
}

static inline Location *code_location(const Code *code, LocationId id)
{
    return &g_array_index(code->locations, Location, id);
}

static inline const Stack *code_stack(const Code *code, StackId id)
{
    return &g_array_index(code->stacks, Stack, id);
}

static inline StackId code_folded_stack(const Code *code, StackId id)
{
    return id < code->folded_stacks->len ? g_array_index(code->folded_stacks, StackId, id) : id;
}

static inline gboolean code_is_marker(const Code *code, FunctionId id)
{
    return code_module(code, code_function(code, id)->module)->kind == MODULE_MARKERS;
}

/* Depth 0 is the innermost. */
static inline const Site *code_site(const Code *code, LocationId id, guint depth)
{
    return &g_array_index(code->sites, Site, code_location(code, id)->first_site + depth);
}

static inline const Site *code_outermost_site(const Code *code, LocationId id)
{
    return code_site(code, id, code_location(code, id)->site_count - 1);
}
