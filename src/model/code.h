/* The code that ran: modules, addresses, what they are in the source, and call stacks.
 * Everything is interned, and referred to by its index. */
#pragma once

#include "model/category.h"
#include "model/id_map.h"
#include "model/text.h"

typedef guint32 ModuleId;
typedef guint32 FunctionId;
typedef guint32 ScopeId;
typedef guint32 FrameId;
typedef guint32 StackId;

typedef enum {
    MODULE_LIBRARY,
    MODULE_PROGRAM,
    MODULE_COLLECTOR, /* Our own library. */
    MODULE_VDSO,
    MODULE_ANONYMOUS, /* Code outside every file, as a JIT compiler makes it. */
    MODULE_MARKERS,   /* No code: its addresses are Markers. */
    MODULE_SCRIPT,    /* A file of Python. Its frames are lines. */
} ModuleKind;

typedef enum {
    MARKER_TRUNCATED,
    MARKER_WORKER, /* Between the stack that forked a parallel region and a worker's own. */
    MARKER_BARRIER,
    MARKER_LOCK,
    MARKER_IDLE,
    MARKER_RUNTIME, /* Stands for the frames of the OpenMP runtime. */
    MARKER_UNSEEN,  /* The whole stack of time that was counted, and that no sample saw. */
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
    Category category;    /* Set with the name. */
    const char *build_id; /* In hexadecimal, or NULL. */
    guint64 file_size;
    guint64 file_mtime;
    AddressRange text; /* Empty if the file could not be read. */
    gboolean has_line_numbers;
    const char *found_path; /* Where that very build is now, or NULL. */
    DebugFault debug_fault;
    gboolean has_plain_names; /* A script's, as "fit" where "Model.fit" is meant. */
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

/* A line in a routine that the compiler emitted, or in a function that it inlined at the line of
 * the parent scope. A parent's id is always lower than its children's. */
typedef struct {
    Site site;
    ScopeId parent; /* NO_ID for a routine's own. */
    guint depth;    /* The number of scopes around it. */
} Scope;

typedef enum {
    FRAME_NATIVE, /* An instruction. */
    FRAME_SOURCE, /* Only functions and lines: an interpreter's, or made by a transform. */
    FRAME_MARKER, /* Its address is a Marker. */
} FrameKind;

typedef struct {
    FrameKind kind;
    ModuleId module;
    guint64 address;
    AddressRange routine;
    ScopeId scope; /* The innermost; NO_ID until it is named. */
} Frame;

/* A parent's id is always lower than its children's. */
typedef struct {
    StackId parent; /* NO_ID for an outermost frame. */
    FrameId frame;
} Stack;

typedef struct {
    Strings *strings;
    GArray *modules;
    GArray *functions;
    GArray *scopes;
    GArray *frames;
    GArray *stacks;

    GHashTable *module_ids;
    GHashTable *function_ids;
    GPtrArray *frame_ids; /* An IdMap for each module. */
    IdMap *scope_ids;
    IdMap *source_frame_ids; /* By scope. */
    IdMap *stack_ids;
} Code;

Code *code_new(Strings *strings);

/* For rewriting stacks. It shares the modules, functions and addresses, and must gain none. */
Code *code_copy_without_stacks(const Code *code);
void code_free(Code *code);

/* These copy the strings, and return the id of an equal entry if there is one. */
ModuleId code_add_module(Code *code, const Module *module);
FunctionId code_add_function(Code *code, const Function *function);
FrameId code_add_frame(Code *code, ModuleId module, guint64 address);
FrameId code_add_marker(Code *code, Marker marker);
FrameId code_add_source_frame(Code *code, const Site *site);
FrameId code_add_frame_of_scope(Code *code, ScopeId scope);
StackId code_add_stack(Code *code, StackId parent, FrameId frame);

/* NO_ID if there is none. */
ModuleId code_find_module(const Code *code, const Module *module);
FrameId code_find_frame(const Code *code, ModuleId module, guint64 address);

/* The function that is `id` in another loading of the same run. NO_ID gives NO_ID. */
FunctionId code_find_function_of(const Code *code, const Code *other, FunctionId id);

/* The site's file must be interned. */
ScopeId code_add_scope(Code *code, ScopeId parent, const Site *site);

/* The sites run from the innermost inlined function out to the routine. */
void code_name_frame(Code *code, FrameId frame, const Site *sites, guint count);

/* An order that does not depend on the order of loading, for breaking ties. */
int code_compare_functions(const Code *code, FunctionId first, FunctionId second);

/* The same order across two runs, in which modules go by their names. 0 means the same routine. */
int code_compare_functions_across(const Code *first_code, FunctionId first, const Code *second_code,
                                  FunctionId second);

/* Whether a user who gives `name` means this function. The parameters and the origin may be left
 * out, and shared code goes by each of its names. */
gboolean function_is_named(const Function *function, const char *name);

/* Sorts an array of the FrameIds of one module. */
void code_sort_by_address(const Code *code, GArray *frames);

const char *marker_name(guint64 marker);

static inline gboolean marker_is_wait(Marker marker)
{
    return marker == MARKER_BARRIER || marker == MARKER_LOCK || marker == MARKER_IDLE;
}

/* MARKER_COUNT if the frame is code. */
Marker code_marker_at(const Code *code, FrameId frame);

static inline gboolean site_equals(const Site *first, const Site *second)
{
    return first->function == second->function && first->file == second->file &&
           first->line == second->line;
}

/* For hash tables of Sites. */
guint site_hash(gconstpointer site);
gboolean site_equal_keys(gconstpointer first, gconstpointer second);

Category code_site_category(const Code *code, const Site *site);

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

static inline Frame *code_frame(const Code *code, FrameId id)
{
    return &g_array_index(code->frames, Frame, id);
}

static inline const Stack *code_stack(const Code *code, StackId id)
{
    return &g_array_index(code->stacks, Stack, id);
}

static inline gboolean code_is_marker(const Code *code, FunctionId id)
{
    return code_module(code, code_function(code, id)->module)->kind == MODULE_MARKERS;
}

static inline const Scope *code_scope(const Code *code, ScopeId id)
{
    return &g_array_index(code->scopes, Scope, id);
}

static inline guint code_site_count(const Code *code, FrameId id)
{
    ScopeId scope = code_frame(code, id)->scope;
    return scope != NO_ID ? code_scope(code, scope)->depth + 1 : 0;
}

/* Depth 0 is the innermost. */
static inline ScopeId code_scope_at(const Code *code, FrameId id, guint depth)
{
    ScopeId scope = code_frame(code, id)->scope;
    while (depth-- > 0)
        scope = code_scope(code, scope)->parent;
    return scope;
}

static inline const Site *code_site(const Code *code, FrameId id, guint depth)
{
    return &code_scope(code, code_scope_at(code, id, depth))->site;
}

/* Where the stack's own cost is. */
static inline const Site *code_stack_site(const Code *code, StackId id)
{
    return code_site(code, code_stack(code, id)->frame, 0);
}

static inline const Site *code_outermost_site(const Code *code, FrameId id)
{
    return code_site(code, id, code_site_count(code, id) - 1);
}
