#include "formats/perf_stacks.h"

#define UNKNOWN "[unknown]"

enum {
    /* A process that has forked runs in its parent's mappings, which are among the latest. */
    MOST_MAPPINGS_TRIED = 256,
};

/* Its strings are interned. */
typedef struct {
    PerfFrame printed;
    const char *file;
    guint line;
} Frame;

struct PerfStacks {
    Importer *importer;
    GHashTable *build_ids;
    GArray *frames;
    GHashTable *mappings;  /* Arrays of PerfMappings, by interned path. */
    GHashTable *locations; /* By the GBytes of key_of(). */
};

PerfStacks *perf_stacks_new(Importer *importer, GHashTable *build_ids)
{
    PerfStacks *stacks = g_new(PerfStacks, 1);
    *stacks = (PerfStacks){
        .importer = importer,
        .build_ids = build_ids,
        .frames = g_array_new(FALSE, FALSE, sizeof(Frame)),
        .mappings = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
        .locations =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
    };
    return stacks;
}

void perf_stacks_free(PerfStacks *stacks)
{
    g_array_unref(stacks->frames);
    g_hash_table_unref(stacks->mappings);
    g_hash_table_unref(stacks->locations);
    g_free(stacks);
}

static const char *intern(const PerfStacks *stacks, const char *text)
{
    return strings_bytes(stacks->importer->profile->strings, text);
}

void perf_stacks_add_mapping(PerfStacks *stacks, const PerfMapping *mapping)
{
    PerfMapping copy = *mapping;
    copy.path = intern(stacks, mapping->path);

    GArray *mappings = g_hash_table_lookup(stacks->mappings, copy.path);
    if (mappings == NULL) {
        mappings = g_array_new(FALSE, FALSE, sizeof(PerfMapping));
        g_hash_table_insert(stacks->mappings, (gpointer)copy.path, mappings);
    }
    g_array_append_val(mappings, copy);
}

void perf_stacks_add_frame(PerfStacks *stacks, const PerfFrame *printed)
{
    Frame frame = {*printed};
    frame.printed.symbol = intern(stacks, printed->symbol);
    frame.printed.module = intern(stacks, printed->module);
    g_array_append_val(stacks->frames, frame);
}

gboolean perf_stacks_set_source(PerfStacks *stacks, const char *file, guint line,
                                gboolean is_inlined)
{
    if (stacks->frames->len == 0)
        return FALSE;

    Frame *frame = &g_array_index(stacks->frames, Frame, stacks->frames->len - 1);
    frame->file = intern(stacks, file);
    frame->line = line;
    frame->printed.is_inlined |= is_inlined;
    return TRUE;
}

guint perf_stacks_frame_count(const PerfStacks *stacks)
{
    return stacks->frames->len;
}

/* perf prints offsets into the file in a call chain, but otherwise addresses in memory. */
static guint64 file_offset_of(const PerfStacks *stacks, const PerfFrame *frame, guint32 pid)
{
    const GArray *mappings = g_hash_table_lookup(stacks->mappings, frame->module);
    guint count = mappings != NULL ? mappings->len : 0;
    guint64 offset = frame->address;

    for (guint i = count; i-- > count - MIN(count, MOST_MAPPINGS_TRIED);) {
        const PerfMapping *mapping = &g_array_index(mappings, PerfMapping, i);
        if (frame->address - mapping->start >= mapping->size)
            continue;

        offset = frame->address - mapping->start + mapping->file_offset;
        if (mapping->pid == pid)
            break;
    }
    return offset;
}

/* No collector of ours tells us the program, so it is whatever is not named like a library. */
static ModuleId module_of(const PerfStacks *stacks, const char *path)
{
    Module module = {.kind = MODULE_LIBRARY, .path = path != NULL ? path : UNKNOWN};
    const char *name = text_base_name(module.path);

    if (strcmp(name, "[vdso]") == 0)
        module.kind = MODULE_VDSO;
    else if (module.path[0] == '/' && strchr(name, '.') == NULL && strcmp(name, "vmlinux") != 0)
        module.kind = MODULE_PROGRAM;
    if (stacks->build_ids != NULL)
        module.build_id = g_hash_table_lookup(stacks->build_ids, module.path);
    return code_add_module(stacks->importer->profile->code, &module);
}

static void add_site(Code *code, LocationId location, const Frame *frame)
{
    ModuleId module = code_location(code, location)->module;
    const char *module_name = code_module(code, module)->name;
    g_autofree char *stand_in =
        module_name[0] == '[' ? g_strdup(module_name) : g_strdup_printf("[%s]", module_name);

    Function function = {
        .name = frame->printed.symbol != NULL ? frame->printed.symbol : stand_in,
        .module = module,
        .is_nameless = frame->printed.symbol == NULL,
    };
    code_add_site(code, location,
                  &(Site){code_add_function(code, &function), frame->file, frame->line});
}

static GBytes *key_of(const Frame *frames, guint count, guint64 address)
{
    GArray *words = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_array_append_val(words, address);

    for (guint i = 0; i < count; i++) {
        guint64 parts[] = {GPOINTER_TO_SIZE(frames[i].printed.symbol),
                           GPOINTER_TO_SIZE(frames[i].printed.module),
                           GPOINTER_TO_SIZE(frames[i].file), frames[i].line};
        g_array_append_vals(words, parts, G_N_ELEMENTS(parts));
    }

    gsize size = words->len * sizeof(guint64);
    return g_bytes_new_take(g_array_free(words, FALSE), size);
}

/* `frames` are one routine, last, and the calls that are inlined into it at one address. */
static LocationId location_of(PerfStacks *stacks, const Frame *frames, guint count, guint32 pid,
                              gboolean is_caller)
{
    const PerfFrame *routine = &frames[count - 1].printed;
    guint64 printed = file_offset_of(stacks, routine, pid);

    /* A return address may belong to the next line, or even to the next routine. */
    guint64 address = is_caller && routine->offset > 0 && printed > 1 ? printed - 1 : printed;

    g_autoptr(GBytes) key = key_of(frames, count, address);
    gpointer known = NULL;
    if (g_hash_table_lookup_extended(stacks->locations, key, NULL, &known))
        return GPOINTER_TO_UINT(known);

    LocationId id = importer_add_location(stacks->importer, module_of(stacks, routine->module),
                                          address, printed - MIN(routine->offset, printed));
    for (guint i = 0; i < count; i++)
        add_site(stacks->importer->profile->code, id, &frames[i]);
    g_hash_table_insert(stacks->locations, g_steal_pointer(&key), GUINT_TO_POINTER(id));
    return id;
}

StackId perf_stacks_take(PerfStacks *stacks, guint32 pid)
{
    if (stacks->frames->len == 0)
        perf_stacks_add_frame(stacks, &(PerfFrame){0});

    const Frame *frames = &g_array_index(stacks->frames, Frame, 0);
    StackId stack = NO_ID;

    for (guint end = stacks->frames->len; end > 0;) {
        guint start = end - 1;
        while (start > 0 && frames[start - 1].printed.is_inlined &&
               frames[start - 1].printed.address == frames[start].printed.address)
            start--;

        LocationId location = location_of(stacks, frames + start, end - start, pid, start > 0);
        stack = code_add_stack(stacks->importer->profile->code, stack, location);
        end = start;
    }
    g_array_set_size(stacks->frames, 0);
    return stack;
}
