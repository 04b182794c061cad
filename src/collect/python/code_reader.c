#include "collect/python/code_reader.h"

#include "collect/python/line_table.h"
#include "collect/python/text.h"
#include "collect/runtime/modules/named_routines.h"
#include "collect/runtime/notices.h"
#include "collect/runtime/system/hash.h"

#include <string.h>

enum {
    REFERENCE_TAGS = 3, /* Since 3.14, the low bits of a frame's pointers say who owns them. */
    LARGEST_CODE = 1 << 26,
    LINE_BITS = 24,
    LINE_CACHE_BITS = 11,
};

#define LINE_MASK ((UINT64_C(1) << LINE_BITS) - 1)

/* A long function's table takes microseconds to search. An entry is a hash with the line in its low
 * bits, and so is read and written whole. */
static _Atomic uint64_t line_cache[1 << LINE_CACHE_BITS];

void code_reader_begin(CodeReader *reader, const Python *python, MemoryAccess access)
{
    reader->python = python;
    reader->path_object = 0;
    memset(reader->known, 0, sizeof reader->known);
    memory_begin(&reader->memory, access);
}

static void read_path(CodeReader *reader, uintptr_t code)
{
    const Layout *layout = &reader->python->layout;
    uintptr_t object = memory_word(&reader->memory, code + layout->code.file);
    if (object == reader->path_object && object != 0)
        return;

    text_read(layout, &reader->memory, object, reader->path, sizeof reader->path);
    reader->path_hash = hash_text(0, reader->path);
    reader->path_object = reader->memory.failed ? 0 : object;
}

/* CAPTURE_MODULE_NONE if it is no function of a script. */
static uint32_t read_function(CodeReader *reader, uintptr_t code)
{
    const Layout *layout = &reader->python->layout;
    Memory *memory = &reader->memory;
    if (memory_word(memory, code + layout->object.type) != reader->python->code_type)
        return CAPTURE_MODULE_NONE;

    int32_t first_line = memory_int(memory, code + layout->code.first_line);
    text_read(layout, memory, memory_word(memory, code + layout->code.name), reader->name,
              sizeof reader->name);
    read_path(reader, code);

    /* The interpreter's own trampolines have no line. */
    if (memory->failed || first_line <= 0)
        return CAPTURE_MODULE_NONE;

    uint32_t plain = layout->has_qualified_names ? 0 : CAPTURE_MODULE_HAS_PLAIN_NAME;
    NamedRoutine routine = {CAPTURE_MODULE_IS_SCRIPT | plain, first_line, reader->name,
                            reader->path};
    uint32_t module = named_routines_add(&routine, reader->path_hash);
    if (module == CAPTURE_MODULE_NONE)
        notices_add(CAPTURE_NOTICE_NO_ROOM, "Python functions", "");
    return module;
}

static uintptr_t find_bytecode(CodeReader *reader, uintptr_t frame, uintptr_t code)
{
    const Layout *layout = &reader->python->layout;
    Memory *memory = &reader->memory;
    size_t index = 0;
    if (layout->frame.bytecode_copy != 0)
        index = (uint32_t)memory_int(memory, frame + layout->frame.bytecode_copy);
    if (index == 0)
        return code + layout->code.bytecode;

    /* The array begins with its size. */
    uintptr_t copies = memory_word(memory, code + layout->code.bytecode_copies);
    return memory_word(memory, copies + (1 + index) * sizeof(uintptr_t));
}

/* In bytes. It is negative in a frame that has not begun. */
static int64_t read_instruction_offset(CodeReader *reader, uintptr_t frame, uintptr_t code)
{
    const Layout *layout = &reader->python->layout;
    uintptr_t field = frame + layout->frame.instruction;

    switch (layout->line_format) {
    case LINES_BY_STARTS:
        return memory_int(&reader->memory, field);
    case LINES_BY_RANGES:
        return 2 * (int64_t)memory_int(&reader->memory, field);
    default:
        return (int64_t)(memory_word(&reader->memory, field) - find_bytecode(reader, frame, code));
    }
}

/* 0 if it cannot be read. */
static uint64_t find_line(CodeReader *reader, const KnownCode *known, int64_t offset)
{
    const Layout *layout = &reader->python->layout;
    Memory *memory = &reader->memory;
    uintptr_t bytes = memory_word(memory, known->code + layout->code.line_table);
    uint64_t key = hash_mix(hash_mix(hash_mix(0, known->module), bytes), (uint64_t)offset);

    _Atomic uint64_t *cached = &line_cache[hash_to_bits(key, LINE_CACHE_BITS)];
    uint64_t entry = atomic_load_explicit(cached, memory_order_relaxed);
    if ((entry ^ key) >> LINE_BITS == 0)
        return entry & LINE_MASK;

    LineTable table = {layout->line_format, bytes + layout->object.bytes,
                       memory_word(memory, bytes + layout->object.length),
                       memory_int(memory, known->code + layout->code.first_line)};
    if (table.size > LARGEST_CODE)
        return 0;

    /* A module begins with an instruction on line 0. */
    int64_t line = line_table_find(&table, memory, offset);
    if (line <= 0)
        line = table.first_line;
    if (memory->failed || (uint64_t)line > LINE_MASK)
        return 0;

    atomic_store_explicit(cached, (key & ~LINE_MASK) | (uint64_t)line, memory_order_relaxed);
    return (uint64_t)line;
}

bool code_reader_locate(CodeReader *reader, uintptr_t frame, CodeAddress *location)
{
    uintptr_t code = memory_word(&reader->memory, frame + reader->python->layout.frame.code) &
                     ~(uintptr_t)REFERENCE_TAGS;
    KnownCode *known = &reader->known[hash_to_bits(code, CODE_READER_KNOWN_BITS)];
    if (known->code != code)
        *known = (KnownCode){code, read_function(reader, code)};
    if (known->module == CAPTURE_MODULE_NONE)
        return false;

    int64_t offset = read_instruction_offset(reader, frame, code);
    if (offset < -2 || offset > LARGEST_CODE)
        return false;

    uint64_t line = find_line(reader, known, offset);
    *location = code_address_make(known->module, line);
    return line != 0 && !reader->memory.failed;
}
