#include "import/vprof/checked_blocks.h"
#include "import/vprof/fields.h"
#include "import/vprof/names_file.h"

enum {
    MOST_INLINED_CALLS = 1000, /* As many as are read from a program. */
};

/* The arrays lead from the file's numbers to the model's texts and ids. */
typedef struct {
    Code *code;
    Sources *sources;
    GPtrArray *texts;
    GArray *modules;
    GArray *functions;
    Loops *loops;
    RoutineLoops *routine; /* The one that the records of loops belong to, or NULL. */
    gboolean has_warned;
} Reader;

static guint32 take_id(Fields *fields, const GArray *ids)
{
    guint64 number = fields_number(fields);
    fields->failed |= number >= ids->len;
    return fields->failed ? NO_ID : g_array_index(ids, guint32, number);
}

static const char *take_path(const Reader *reader, Fields *fields)
{
    guint64 number = fields_number(fields);
    fields->failed |= number > reader->texts->len;
    return fields->failed || number == 0 ? NULL : g_ptr_array_index(reader->texts, number - 1);
}

static void read_text(Reader *reader, Fields *fields)
{
    g_autofree char *text = g_strndup((const char *)fields->next, fields->end - fields->next);
    fields->failed |= strlen(text) > PATH_MAX;
    g_ptr_array_add(reader->texts, (gpointer)strings_text(reader->code->strings, text));
}

static void read_module(Reader *reader, Fields *fields)
{
    guint64 kind = fields_number(fields);
    g_autofree char *path = fields_text(fields);
    g_autofree char *build_id = fields_text(fields);
    Module module = {.kind = kind, .path = path, .build_id = *build_id != '\0' ? build_id : NULL};
    module.file_size = fields_number(fields);
    module.file_mtime = fields_number(fields);
    module.text.start = fields_number(fields);
    module.text.end = fields_number(fields);
    module.has_line_numbers = fields_number(fields) != 0;
    guint64 fault = fields_remain(fields) ? fields_number(fields) : DEBUG_FAULT_NONE;
    module.debug_fault = fault;

    fields->failed |=
        kind > MODULE_VDSO || fault >= DEBUG_FAULT_COUNT || module.text.start >= module.text.end;
    if (!fields->failed)
        g_array_append_vals(reader->modules, &(ModuleId){code_add_module(reader->code, &module)},
                            1);
}

static void read_function(Reader *reader, Fields *fields)
{
    Function function = {.module = take_id(fields, reader->modules)};
    g_autofree char *name = fields_text(fields);
    function.name = name;
    function.file = take_path(reader, fields);
    function.line = fields_number32(fields);
    function.is_nameless = fields_number(fields) != 0;

    if (!fields->failed)
        g_array_append_vals(reader->functions,
                            &(FunctionId){code_add_function(reader->code, &function)}, 1);
}

/* From the innermost inlined call outwards, up to the end of the record. */
static GArray *take_sites(const Reader *reader, Fields *fields)
{
    GArray *sites = g_array_new(FALSE, FALSE, sizeof(Site));

    while (fields_remain(fields)) {
        Site site = {.function = take_id(fields, reader->functions)};
        site.file = take_path(reader, fields);
        site.line = fields_number32(fields);
        g_array_append_val(sites, site);
    }
    fields->failed |= sites->len == 0 || sites->len > MOST_INLINED_CALLS;
    return sites;
}

static void read_frame(Reader *reader, Fields *fields)
{
    ModuleId module = take_id(fields, reader->modules);
    guint64 address = fields_number(fields);
    AddressRange routine = {.start = address - fields_number(fields)};
    routine.end = address + fields_number(fields);
    g_autoptr(GArray) sites = take_sites(reader, fields);

    fields->failed |= address < routine.start || address >= routine.end;
    if (fields->failed || code_find_frame(reader->code, module, address) != NO_ID)
        return;

    FrameId id = code_add_frame(reader->code, module, address);
    code_frame(reader->code, id)->routine = routine;
    code_name_frame(reader->code, id, (Site *)sites->data, sites->len);
}

static guint32 take_below(Fields *fields, guint64 limit)
{
    guint32 number = fields_number32(fields);
    return number < limit ? number : fields_fail(fields);
}

static void read_routine(Reader *reader, Fields *fields)
{
    ModuleId module = take_id(fields, reader->modules);
    AddressRange range = {.start = fields_number(fields)};
    range.end = range.start + fields_number(fields);
    Build build = {.compiler = take_below(fields, COMPILER_COUNT)};
    build.language = take_below(fields, LANGUAGE_COUNT);
    build.optimisation = take_below(fields, OPTIMISATION_COUNT);
    build.flags = fields_number32(fields);

    fields->failed |= range.end <= range.start;
    if (!fields->failed)
        reader->routine = loops_add_routine(reader->loops, module, range, build);
}

static void read_loop(Reader *reader, Fields *fields)
{
    RoutineLoops *routine = reader->routine;
    if (routine == NULL || routine->loops->len == MOST_LOOPS_OF_ROUTINE) {
        fields_fail(fields);
        return;
    }

    MachineLoop loop = {.parent = take_below(fields, routine->loops->len + 1) - 1};
    loop.header = routine->range.start + fields_number(fields);
    loop.last_line = fields_number32(fields);
    for (MixClass class = 0; class < MIX_COUNT; class ++)
        loop.mix[class] = fields_number32(fields);
    loop.vector_bits = take_below(fields, MOST_VECTOR_BITS + 1);
    loop.traits = fields_number32(fields);
    loop.stride_kind = take_below(fields, STRIDE_KIND_COUNT);
    loop.stride = fields_number(fields);
    loop.orderly_loop = take_below(fields, routine->loops->len + 1) - 1;
    g_autoptr(GArray) sites = take_sites(reader, fields);

    fields->failed |= loop.stride_kind == STRIDE_WRONG_ORDER && loop.orderly_loop == NO_ID;
    if (fields->failed)
        return;

    loop.scope = NO_ID;
    for (guint i = sites->len; i-- > 0;)
        loop.scope = code_add_scope(reader->code, loop.scope, &g_array_index(sites, Site, i));
    g_array_append_val(routine->loops, loop);
}

static void read_spans(Reader *reader, Fields *fields)
{
    RoutineLoops *routine = g_steal_pointer(&reader->routine);
    fields->failed |= routine == NULL;

    for (guint64 end = routine != NULL ? routine->range.start : 0; fields_remain(fields);) {
        LoopSpan span = {.range.start = end + fields_number32(fields)};
        span.range.end = span.range.start + fields_number32(fields);
        span.loop = take_below(fields, routine->loops->len);
        span.shows_divide = fields_number(fields) != 0;

        fields->failed |= span.range.start < end || span.range.end <= span.range.start ||
                          span.range.end > routine->range.end;
        if (!fields->failed)
            g_array_append_val(routine->spans, span);
        end = span.range.end;
    }
}

static void read_source(Reader *reader, Fields *fields)
{
    g_autofree char *recorded = fields_text(fields);
    gboolean was_changed = fields_number(fields) != 0;
    Fields contents = fields_block(fields);

    fields->failed |= contents.end - contents.next > SOURCE_MAX_SIZE;
    if (!fields->failed) {
        g_autoptr(GBytes) bytes = g_bytes_new(contents.next, contents.end - contents.next);
        sources_add_stored(reader->sources, recorded, bytes, was_changed);
    }
}

static void read_records(const Input *input, Profile *profile, Reader *reader, Fields *file)
{
    static void (*const readers[])(Reader *, Fields *) = {
        [NAMES_RECORD_TEXT] = read_text,         [NAMES_RECORD_MODULE] = read_module,
        [NAMES_RECORD_FUNCTION] = read_function, [NAMES_RECORD_LOCATION] = read_frame,
        [NAMES_RECORD_SOURCE] = read_source,     [NAMES_RECORD_ROUTINE] = read_routine,
        [NAMES_RECORD_LOOP] = read_loop,         [NAMES_RECORD_SPANS] = read_spans,
    };

    for (;;) {
        gsize offset = file->next - (const guint8 *)input->bytes;
        guint64 type = fields_number(file);
        Fields record = fields_block(file);
        if (file->failed && !reader->has_warned)
            format_warn_of_cut(input, profile);
        if (file->failed || type == NAMES_RECORD_END)
            return;

        if (type > 0 && type < G_N_ELEMENTS(readers))
            readers[type](reader, &record);
        if (type == 0 || record.failed) {
            format_warn_of_damage(input, profile, offset);
            return;
        }
    }
}

static gboolean recognises(const Input *head)
{
    return head->size >= NAMES_MAGIC_SIZE &&
           memcmp(head->bytes, NAMES_MAGIC, NAMES_MAGIC_SIZE) == 0;
}

static gboolean read_names(const Input *input, Profile *profile, GError **error)
{
    const guint8 *bytes = (const guint8 *)input->bytes;
    Fields file = {bytes + MIN(NAMES_MAGIC_SIZE, input->size), bytes + input->size};
    guint32 version = fields_number32(&file);
    if (version > NAMES_VERSION)
        return format_refuse_newer(input, version, NAMES_VERSION, error);

    CheckedBlocks blocks = checked_blocks_verify(
        input, file.next - bytes, version < 2 ? CHECKSUMS_OPTIONAL : CHECKSUMS_REQUIRED);
    file.end = bytes + blocks.size;

    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    g_autoptr(GArray) modules = g_array_new(FALSE, FALSE, sizeof(ModuleId));
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(FunctionId));
    Reader reader = {input->stored_names->code, profile->sources, texts, modules, functions,
                     input->stored_names->loops};
    reader.has_warned = !checked_blocks_report(blocks, input, profile);
    read_records(input, profile, &reader, &file);
    return TRUE;
}

const Format names_format = {recognises, read_names};
