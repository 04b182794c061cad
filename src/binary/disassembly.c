#include "binary/disassembly.h"

#include "binary/decoder.h"
#include "binary/demangle.h"
#include "binary/routine_names.h"
#include "binary/symbolise.h"
#include "model/error.h"
#include "model/names.h"

#include <glib/gi18n.h>
#include <pthread.h>

enum {
    LARGEST_ROUTINE = 1 << 20,
    LONGEST_TARGET_NAME = 200,
    MOST_SHOWN_BYTES = 8,
};

typedef struct {
    Decoder *decoder;
    const RoutineIndex *routines;
    RoutineNames *names;
    AddressRange range;
    const guint8 *bytes;
} Disassembler;

static void clear_instruction(gpointer data)
{
    Instruction *instruction = data;
    g_free(instruction->text);
    g_free(instruction->file);
}

/* With the name of the routine that a call or a jump goes to. */
static char *describe(const Disassembler *disassembler, const Decoded *decoded)
{
    guint64 target = decoded->target;
    if (target == 0 || (target >= disassembler->range.start && target < disassembler->range.end))
        return g_strdup(decoded->text);

    Routine routine = routine_index_find(disassembler->routines, target);
    if (routine.symbol == NULL || routine.range.start != target)
        return g_strdup(decoded->text);

    g_autofree char *name = text_make_printable(routine_names_get(disassembler->names, &routine));
    g_autofree char *shortened = text_shorten(name, LONGEST_TARGET_NAME);
    return g_strdup_printf("%s <%s>", decoded->text, shortened);
}

/* Not translated, like the instructions around it. */
static char *describe_undecoded(const guint8 *bytes, guint size)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "(not decoded, %u %s:", size, size == 1 ? "byte" : "bytes");
    for (guint i = 0; i < MIN(size, MOST_SHOWN_BYTES); i++)
        g_string_append_printf(text, " %02x", bytes[i]);
    return g_string_free(g_string_append(text, size > MOST_SHOWN_BYTES ? " ...)" : ")"), FALSE);
}

static Instruction decode_at(const Disassembler *disassembler, guint64 address)
{
    Decoder *decoder = disassembler->decoder;
    const guint8 *bytes = disassembler->bytes + (address - disassembler->range.start);
    guint left = disassembler->range.end - address;
    Decoded decoded;

    if (decoder->decode(decoder, bytes, left, address, &decoded))
        return (Instruction){address, describe(disassembler, &decoded), .size = decoded.size};

    guint size = decoder->fixed_size != 0 ? MIN(decoder->fixed_size, left) : left;
    return (Instruction){address, describe_undecoded(bytes, size), .size = size};
}

static GArray *decode(const Disassembler *disassembler)
{
    GArray *instructions = g_array_new(FALSE, FALSE, sizeof(Instruction));
    g_array_set_clear_func(instructions, clear_instruction);

    for (guint64 address = disassembler->range.start; address < disassembler->range.end;) {
        Instruction instruction = decode_at(disassembler, address);
        g_array_append_val(instructions, instruction);
        address += instruction.size;
    }
    return instructions;
}

/* They are found as those of samples are, so that the two agree. */
static void add_lines(GArray *instructions, const Module *module, const ObjectFile *file)
{
    g_autoptr(Names) names = names_new();
    g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(FrameId));
    ModuleId id = code_add_module(names->code, module);

    for (guint i = 0; i < instructions->len; i++) {
        guint64 address = g_array_index(instructions, Instruction, i).address;
        g_array_append_vals(locations, &(FrameId){code_add_frame(names->code, id, address)}, 1);
    }
    symbolise_module(names->code, id, file, locations);

    for (guint i = 0; i < instructions->len; i++) {
        Instruction *instruction = &g_array_index(instructions, Instruction, i);
        const Site *site = code_site(names->code, g_array_index(locations, FrameId, i), 0);
        instruction->file = g_strdup(site->file);
        instruction->line = site->line;
    }
}

static GArray *read_instructions(const Module *module, AddressRange range, GError **error)
{
    g_autoptr(ObjectFile) file =
        module->found_path != NULL ? object_file_open(module->found_path, NULL) : NULL;
    if (file == NULL || !object_file_is(file, module)) {
        vprof_fail(error, VPROF_ERROR_INPUT,
                   _("There is no disassembly, because the build of %s that ran is not at hand."),
                   module->name);
        return NULL;
    }

    g_autoptr(Decoder) decoder = decoder_new(object_file_machine(file), error);
    if (decoder == NULL)
        return NULL;

    gboolean is_sound = range.start < range.end && range.end - range.start <= LARGEST_ROUTINE;
    const guint8 *bytes = is_sound ? object_file_bytes(file, range) : NULL;
    if (bytes == NULL) {
        vprof_fail(error, VPROF_ERROR_INPUT,
                   _("There is no disassembly: the routine's bounds are unknown, or it is larger "
                     "than 1 MiB."));
        return NULL;
    }

    g_autoptr(RoutineIndex) routines = routine_index_new(file);
    g_autoptr(RoutineNames) names = routine_names_new(routines);
    GArray *instructions = decode(&(Disassembler){decoder, routines, names, range, bytes});
    add_lines(instructions, module, file);
    return instructions;
}

typedef struct {
    const Module *module;
    AddressRange range;
    GError **error;
} Request;

static void *answer(void *data)
{
    const Request *request = data;
    return read_instructions(request->module, request->range, request->error);
}

/* On a thread of its own, for the stack that the demangler needs. */
GArray *disassemble(const Module *module, AddressRange range, GError **error)
{
    Request request = {module, range, error};
    pthread_attr_t attributes;
    pthread_t thread;
    void *instructions = NULL;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, DEMANGLE_STACK_SIZE);
    int failure = pthread_create(&thread, &attributes, answer, &request);
    pthread_attr_destroy(&attributes);

    if (failure == 0)
        pthread_join(thread, &instructions);
    else
        vprof_fail(error, VPROF_ERROR_INPUT, _("There is no disassembly: %s."),
                   g_strerror(failure));
    return instructions;
}
