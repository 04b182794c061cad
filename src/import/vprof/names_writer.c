#include "import/vprof/checked_blocks.h"
#include "import/vprof/fields_writer.h"
#include "import/vprof/names_file.h"

typedef struct {
    const Code *code;
    GByteArray *file;

    /* From the model's texts and ids to the file's numbers, which count from 0. */
    IdMap *texts;
    IdMap *modules;
    IdMap *functions;
    guint text_count;
    guint module_count;
    guint function_count;
} Writer;

static void put_path(Writer *writer, GByteArray *record, const char *path)
{
    if (path != NULL && id_map_get(writer->texts, GPOINTER_TO_SIZE(path)) == NO_ID) {
        id_map_set(writer->texts, GPOINTER_TO_SIZE(path), writer->text_count++);
        fields_put_number(writer->file, NAMES_RECORD_TEXT);
        fields_put_text(writer->file, path);
    }
    fields_put_number(record,
                      path != NULL ? id_map_get(writer->texts, GPOINTER_TO_SIZE(path)) + 1 : 0);
}

static guint32 write_module(Writer *writer, ModuleId id)
{
    if (id_map_get(writer->modules, id) != NO_ID)
        return id_map_get(writer->modules, id);

    const Module *module = code_module(writer->code, id);
    g_autoptr(GByteArray) record = g_byte_array_new();
    fields_put_number(record, module->kind);
    fields_put_text(record, module->path);
    fields_put_text(record, module->build_id != NULL ? module->build_id : "");
    fields_put_number(record, module->file_size);
    fields_put_number(record, module->file_mtime);
    fields_put_number(record, module->text.start);
    fields_put_number(record, module->text.end);
    fields_put_number(record, module->has_line_numbers);
    fields_put_number(record, module->debug_fault);
    fields_put_record(writer->file, NAMES_RECORD_MODULE, record);

    id_map_set(writer->modules, id, writer->module_count);
    return writer->module_count++;
}

static guint32 write_function(Writer *writer, FunctionId id)
{
    if (id_map_get(writer->functions, id) != NO_ID)
        return id_map_get(writer->functions, id);

    const Function *function = code_function(writer->code, id);
    g_autoptr(GByteArray) record = g_byte_array_new();
    fields_put_number(record, write_module(writer, function->module));
    fields_put_text(record, function->name);
    put_path(writer, record, function->file);
    fields_put_number(record, function->line);
    fields_put_number(record, function->is_nameless);
    fields_put_record(writer->file, NAMES_RECORD_FUNCTION, record);

    id_map_set(writer->functions, id, writer->function_count);
    return writer->function_count++;
}

static void put_sites(Writer *writer, GByteArray *record, ScopeId innermost)
{
    for (ScopeId id = innermost; id != NO_ID; id = code_scope(writer->code, id)->parent) {
        const Site *site = &code_scope(writer->code, id)->site;
        fields_put_number(record, write_function(writer, site->function));
        put_path(writer, record, site->file);
        fields_put_number(record, site->line);
    }
}

static void write_frame(Writer *writer, FrameId id)
{
    const Frame *frame = code_frame(writer->code, id);
    g_autoptr(GByteArray) record = g_byte_array_new();
    fields_put_number(record, write_module(writer, frame->module));
    fields_put_number(record, frame->address);
    fields_put_number(record, frame->address - frame->routine.start);
    fields_put_number(record, frame->routine.end - frame->address);
    put_sites(writer, record, frame->scope);
    fields_put_record(writer->file, NAMES_RECORD_LOCATION, record);
}

static void write_loop(Writer *writer, const RoutineLoops *routine, const MachineLoop *loop)
{
    g_autoptr(GByteArray) record = g_byte_array_new();
    fields_put_number(record, (guint32)(loop->parent + 1));
    fields_put_number(record, loop->header - routine->range.start);
    fields_put_number(record, loop->last_line);
    for (MixClass class = 0; class < MIX_COUNT; class ++)
        fields_put_number(record, loop->mix[class]);
    fields_put_number(record, loop->vector_bits);
    fields_put_number(record, loop->traits);
    fields_put_number(record, loop->stride_kind);
    fields_put_number(record, loop->stride);
    fields_put_number(record, (guint32)(loop->orderly_loop + 1));
    put_sites(writer, record, loop->scope);
    fields_put_record(writer->file, NAMES_RECORD_LOOP, record);
}

static void write_spans(Writer *writer, const RoutineLoops *routine)
{
    g_autoptr(GByteArray) record = g_byte_array_new();
    guint64 end = routine->range.start;

    for (guint i = 0; i < routine->spans->len; i++) {
        const LoopSpan *span = routine_span(routine, i);
        fields_put_number(record, span->range.start - end);
        fields_put_number(record, span->range.end - span->range.start);
        fields_put_number(record, span->loop);
        fields_put_number(record, span->shows_divide);
        end = span->range.end;
    }
    fields_put_record(writer->file, NAMES_RECORD_SPANS, record);
}

static void write_routine(Writer *writer, const RoutineLoops *routine)
{
    g_autoptr(GByteArray) record = g_byte_array_new();
    fields_put_number(record, write_module(writer, routine->module));
    fields_put_number(record, routine->range.start);
    fields_put_number(record, routine->range.end - routine->range.start);
    fields_put_number(record, routine->build.compiler);
    fields_put_number(record, routine->build.language);
    fields_put_number(record, routine->build.optimisation);
    fields_put_number(record, routine->build.flags);
    fields_put_record(writer->file, NAMES_RECORD_ROUTINE, record);

    for (guint32 index = 0; index < routine->loops->len; index++)
        write_loop(writer, routine, routine_loop(routine, index));
    if (routine->spans->len > 0)
        write_spans(writer, routine);
}

/* Of a module whose file is lost, only the addresses that were stored before have a routine. */
static gboolean is_worth_storing(const Code *code, FrameId id)
{
    const Frame *frame = code_frame(code, id);
    const Module *module = code_module(code, frame->module);
    gboolean is_bare = code_function(code, code_site(code, id, 0)->function)->is_nameless &&
                       frame->routine.end - frame->routine.start == 1;
    gboolean was_read = module->found_path != NULL || module->kind == MODULE_VDSO;
    return module->text.end > 0 && (was_read || !is_bare);
}

GByteArray *names_file_begin(const Code *code, const Loops *loops)
{
    g_autoptr(IdMap) texts = id_map_new();
    g_autoptr(IdMap) modules = id_map_new();
    g_autoptr(IdMap) functions = id_map_new();
    Writer writer = {code, g_byte_array_new(), texts, modules, functions};

    g_byte_array_append(writer.file, (const guint8 *)NAMES_MAGIC, NAMES_MAGIC_SIZE);
    fields_put_number(writer.file, NAMES_VERSION);
    for (FrameId id = 0; id < code->frames->len; id++) {
        if (is_worth_storing(code, id))
            write_frame(&writer, id);
    }
    for (guint i = 0; i < loops->routines->len; i++)
        write_routine(&writer, loops_routine(loops, i));
    return writer.file;
}

void names_file_add_source(GByteArray *file, const char *recorded, const SourceFile *source)
{
    g_autoptr(GByteArray) record = g_byte_array_new();
    fields_put_text(record, recorded);
    fields_put_number(record, source->state == SOURCE_CHANGED);
    fields_put_block(record, g_bytes_get_data(source->bytes, NULL),
                     g_bytes_get_size(source->bytes));
    fields_put_record(file, NAMES_RECORD_SOURCE, record);
}

void names_file_end(GByteArray *file)
{
    fields_put_number(file, NAMES_RECORD_END);
    fields_put_block(file, NULL, 0);
    checked_blocks_make_first(file, NAMES_MAGIC_SIZE + 1);
}
