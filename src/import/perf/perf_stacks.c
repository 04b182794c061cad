#include "import/perf/perf_stacks.h"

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
} ListedFrame;

struct PerfStacks {
    Importer *importer;
    GHashTable *build_ids;
    GArray *listed_frames;
    GHashTable *mappings; /* Arrays of PerfMappings, by interned path. */
    GHashTable *frames;   /* By the GBytes of key_of(). */
};

PerfStacks *perf_stacks_new(Importer *importer, GHashTable *build_ids)
{
    PerfStacks *stacks = g_new(PerfStacks, 1);
    *stacks = (PerfStacks){
        .importer = importer,
        .build_ids = build_ids,
        .listed_frames = g_array_new(FALSE, FALSE, sizeof(ListedFrame)),
        .mappings = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
        .frames =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
    };
    return stacks;
}

void perf_stacks_free(PerfStacks *stacks)
{
    g_array_unref(stacks->listed_frames);
    g_hash_table_unref(stacks->mappings);
    g_hash_table_unref(stacks->frames);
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
    ListedFrame listed = {*printed};
    listed.printed.symbol = intern(stacks, printed->symbol);
    listed.printed.module = intern(stacks, printed->module);
    g_array_append_val(stacks->listed_frames, listed);
}

gboolean perf_stacks_set_source(PerfStacks *stacks, const char *file, guint line,
                                gboolean is_inlined)
{
    if (stacks->listed_frames->len == 0)
        return FALSE;

    ListedFrame *listed =
        &g_array_index(stacks->listed_frames, ListedFrame, stacks->listed_frames->len - 1);
    listed->file = intern(stacks, file);
    listed->line = line;
    listed->printed.is_inlined |= is_inlined;
    return TRUE;
}

guint perf_stacks_frame_count(const PerfStacks *stacks)
{
    return stacks->listed_frames->len;
}

/* perf prints offsets into the file in a call chain, but otherwise addresses in memory. */
static guint64 file_offset_of(const PerfStacks *stacks, const PerfFrame *listed, guint32 pid)
{
    const GArray *mappings = g_hash_table_lookup(stacks->mappings, listed->module);
    guint count = mappings != NULL ? mappings->len : 0;
    guint64 offset = listed->address;

    for (guint i = count; i-- > count - MIN(count, MOST_MAPPINGS_TRIED);) {
        const PerfMapping *mapping = &g_array_index(mappings, PerfMapping, i);
        if (listed->address - mapping->start >= mapping->size)
            continue;

        offset = listed->address - mapping->start + mapping->file_offset;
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

static Site site_of(Code *code, FrameId frame, const ListedFrame *listed)
{
    ModuleId module = code_frame(code, frame)->module;
    const char *module_name = code_module(code, module)->name;
    g_autofree char *stand_in =
        module_name[0] == '[' ? g_strdup(module_name) : g_strdup_printf("[%s]", module_name);

    Function function = {
        .name = listed->printed.symbol != NULL ? listed->printed.symbol : stand_in,
        .module = module,
        .is_nameless = listed->printed.symbol == NULL,
    };
    return (Site){code_add_function(code, &function), listed->file, listed->line};
}

static GBytes *key_of(const ListedFrame *listed_frames, guint count, guint64 address)
{
    GArray *words = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_array_append_val(words, address);

    for (guint i = 0; i < count; i++) {
        guint64 parts[] = {GPOINTER_TO_SIZE(listed_frames[i].printed.symbol),
                           GPOINTER_TO_SIZE(listed_frames[i].printed.module),
                           GPOINTER_TO_SIZE(listed_frames[i].file), listed_frames[i].line};
        g_array_append_vals(words, parts, G_N_ELEMENTS(parts));
    }

    gsize size = words->len * sizeof(guint64);
    return g_bytes_new_take(g_array_free(words, FALSE), size);
}

/* `frames` are one routine, last, and the calls that are inlined into it at one address. */
static FrameId frame_of(PerfStacks *stacks, const ListedFrame *listed_frames, guint count,
                        guint32 pid, gboolean is_caller)
{
    const PerfFrame *routine = &listed_frames[count - 1].printed;
    guint64 printed = file_offset_of(stacks, routine, pid);

    /* A return address may belong to the next line, or even to the next routine. */
    guint64 address = is_caller && routine->offset > 0 && printed > 1 ? printed - 1 : printed;

    g_autoptr(GBytes) key = key_of(listed_frames, count, address);
    gpointer known = NULL;
    if (g_hash_table_lookup_extended(stacks->frames, key, NULL, &known))
        return GPOINTER_TO_UINT(known);

    FrameId id = importer_add_frame(stacks->importer, module_of(stacks, routine->module), address,
                                    printed - MIN(routine->offset, printed));
    Code *code = stacks->importer->profile->code;
    g_autofree Site *sites = g_new(Site, count);
    for (guint i = 0; i < count; i++)
        sites[i] = site_of(code, id, &listed_frames[i]);
    code_name_frame(code, id, sites, count);

    g_hash_table_insert(stacks->frames, g_steal_pointer(&key), GUINT_TO_POINTER(id));
    return id;
}

StackId perf_stacks_take(PerfStacks *stacks, guint32 pid)
{
    if (stacks->listed_frames->len == 0)
        perf_stacks_add_frame(stacks, &(PerfFrame){0});

    const ListedFrame *listed_frames = &g_array_index(stacks->listed_frames, ListedFrame, 0);
    StackId stack = NO_ID;

    for (guint end = stacks->listed_frames->len; end > 0;) {
        guint start = end - 1;
        while (start > 0 && listed_frames[start - 1].printed.is_inlined &&
               listed_frames[start - 1].printed.address == listed_frames[start].printed.address)
            start--;

        FrameId frame = frame_of(stacks, listed_frames + start, end - start, pid, start > 0);
        stack = code_add_stack(stacks->importer->profile->code, stack, frame);
        end = start;
    }
    g_array_set_size(stacks->listed_frames, 0);
    return stack;
}
