#include "collect/python/code_reader.h"

#include "collect/python/line_table.h"
#include "collect/python/text.h"
#include "collect/runtime/modules/named_routines.h"
#include "collect/runtime/notices.h"
#include "collect/runtime/system/hash.h"
#include "collect/runtime/system/kernel.h"

#include <string.h>

enum {
    REFERENCE_TAGS = 3, /* Since 3.14, the low bits of a frame's pointers say who owns them. */
    LARGEST_CODE = 1 << 26,
    WALKS_PER_READING = 16,
    LINE_BITS = 24,
    LINE_CACHE_BITS = 11,
};

#define LINE_MASK ((UINT64_C(1) << LINE_BITS) - 1)

/* A long function's table takes microseconds to search. An entry is a hash with the line in its low
 * bits, and so is read and written whole. */
static LARGE_VARIABLE _Atomic uint64_t line_cache[1 << LINE_CACHE_BITS];

void code_reader_begin(CodeReader *reader, const Python *python, MemoryAccess access)
{
    reader->python = python;
    reader->path_object = 0;
    reader->is_at_caller = false;
    reader->walk++;
    memory_begin(&reader->memory, access);
}

static void read_path(CodeReader *reader, uintptr_t object)
{
    if (object == reader->path_object && object != 0)
        return;

    text_read(&reader->python->layout, &reader->memory, object, reader->path, sizeof reader->path);
    reader->path_hash = hash_text(0, reader->path);
    reader->path_object = reader->memory.failed ? 0 : object;
}

/* False if it is no function of a script. The texts are the reader's. */
static bool read_function(CodeReader *reader, uintptr_t code, NamedRoutine *routine)
{
    const Layout *layout = &reader->python->layout;
    Memory *memory = &reader->memory;
    if (memory_word(memory, code + layout->object.type) != reader->python->code_type)
        return false;

    int32_t first_line = memory_int(memory, code + layout->code.first_line);
    uintptr_t name = memory_word(memory, code + layout->code.name);
    uintptr_t path = memory_word(memory, code + layout->code.file);
    __builtin_prefetch((const void *)name);
    __builtin_prefetch((const void *)path);
    text_read(layout, memory, name, reader->name, sizeof reader->name);
    read_path(reader, path);

    uint32_t plain = layout->has_qualified_names ? 0 : CAPTURE_MODULE_HAS_PLAIN_NAME;
    *routine =
        (NamedRoutine){CAPTURE_MODULE_IS_SCRIPT | plain, first_line, reader->name, reader->path};

    /* The interpreter's own trampolines have no line. */
    return !memory->failed && first_line > 0;
}

/* Of the function that has just been read. A module's body and what exec() makes are soon freed. */
static bool is_lasting(const CodeReader *reader)
{
    bool is_of_file = reader->path[0] == '/' || strncmp(reader->path, "<frozen ", 8) == 0;
    return is_of_file && strcmp(reader->name, "<module>") != 0;
}

/* Either of two places may hold it. If neither does, the one that was read longer ago makes room.
 */
static KnownCode *find_place(CodeReader *reader, uintptr_t code)
{
    size_t index = hash_to_bits(code, CODE_READER_KNOWN_BITS);
    KnownCode *first = &reader->known[index];
    KnownCode *second = &reader->known[index ^ 1];
    if (first->code == code || second->code == code)
        return first->code == code ? first : second;
    return first->read_in_walk <= second->read_in_walk ? first : second;
}

/* NULL if it is no function of a script. */
static KnownCode *find_function(CodeReader *reader, uintptr_t code)
{
    KnownCode *known = find_place(reader, code);
    uint64_t age = reader->walk - known->read_in_walk;
    bool is_trusted = reader->is_at_caller && known->is_lasting && age < WALKS_PER_READING;
    if (known->code == code && (age == 0 || is_trusted))
        return known;

    NamedRoutine routine;
    if (!read_function(reader, code, &routine))
        return NULL;

    uint64_t fingerprint = named_routines_fingerprint(&routine, reader->path_hash);
    if (known->code == code && known->fingerprint != fingerprint)
        memset(reader->known, 0, sizeof reader->known); /* Its callers may have gone with it. */

    if (known->code != code) {
        uint32_t module = named_routines_add(&routine, fingerprint);
        if (module == CAPTURE_MODULE_NONE) {
            notices_add(CAPTURE_NOTICE_NO_ROOM, "Python functions", "");
            return NULL;
        }
        *known = (KnownCode){code, fingerprint, .module = module, .is_lasting = is_lasting(reader)};
    }
    known->read_in_walk = reader->walk;
    return known;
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
    KnownCode *known = find_function(reader, code);
    if (known == NULL)
        return false;

    int64_t offset = read_instruction_offset(reader, frame, code);
    if (offset < -2 || offset > LARGEST_CODE)
        return false;

    if (known->line == 0 || known->offset != offset) {
        known->offset = (int32_t)offset;
        known->line = (uint32_t)find_line(reader, known, offset);
    }
    reader->is_at_caller = true;
    *location = code_address_make(known->module, known->line);
    return known->line != 0 && !reader->memory.failed;
}
