#include "collect/stack/unwind/x86_instruction.h"

#include "collect/stack/unwind/cursor.h"

enum {
    OPERAND_SIZE_PREFIX = 0x66,
    ESCAPE = 0x0f,
    REX_B = 1,
    REX_X = 2,
    REX_R = 4,
    REX_W = 8,
};

/* What follows each opcode:
 *   .  nothing          m  ModRM                   p  it is a prefix
 *   b  a byte           B  ModRM and a byte        x  it is invalid
 *   w  two bytes        Z  ModRM and z             v  it begins VEX or EVEX
 *   z  two bytes or four, by the operand's size    q  likewise, or eight
 *   e  three bytes      a  eight bytes             t  ModRM, and an immediate if it is a test */
static const char first_map[] = "mmmmbzxxmmmmbzxx"
                                "mmmmbzxxmmmmbzxx"
                                "mmmmbzpxmmmmbzpx"
                                "mmmmbzpxmmmmbzpx"
                                "pppppppppppppppp"
                                "................"
                                "xxvmppppzZbB...."
                                "bbbbbbbbbbbbbbbb"
                                "BZxBmmmmmmmmmmmm"
                                "..........x....."
                                "aaaa....bz......"
                                "bbbbbbbbqqqqqqqq"
                                "BBw.vvBZe.w..bx."
                                "mmmmxxx.mmmmmmmm"
                                "bbbbbbbbzzxb...."
                                "p.pp..tt......mm";

static const char second_map[] = "mmmmx.....x.xm.x"
                                 "mmmmmmmmmmmmmmmm"
                                 "mmmmxxxxmmmmmmmm"
                                 "......x.xxxxxxxx"
                                 "mmmmmmmmmmmmmmmm"
                                 "mmmmmmmmmmmmmmmm"
                                 "mmmmmmmmmmmmmmmm"
                                 "BBBBmmm.mmmmmmmm"
                                 "zzzzzzzzzzzzzzzz"
                                 "mmmmmmmmmmmmmmmm"
                                 "...mBmxx...mBmmm"
                                 "mmmmmmmmmmBmmmmm"
                                 "mmBmBBBm........"
                                 "mmmmmmmmmmmmmmmm"
                                 "mmmmmmmmmmmmmmmm"
                                 "mmmmmmmmmmmmmmmm";

typedef struct {
    Cursor code;
    uint8_t rex;
    bool is_short; /* Its operands have 16 bits. */
} Reading;

static uint8_t next_byte(Reading *reading)
{
    return (uint8_t)cursor_unsigned(&reading->code, 1);
}

static unsigned read_vector_prefix(Reading *reading, uint8_t first)
{
    uint8_t second = next_byte(reading);
    if (first == 0xc5)
        return 1;

    cursor_block(&reading->code, first == 0xc4 ? 1 : 2);
    return second & 7;
}

/* Returns the opcode's letter. */
static char read_opcode(Reading *reading, X86Instruction *instruction)
{
    uint8_t byte = next_byte(reading);
    for (; first_map[byte] == 'p'; byte = next_byte(reading)) {
        reading->is_short |= byte == OPERAND_SIZE_PREFIX;
        reading->rex = (byte & 0xf0) == 0x40 ? byte : 0;
    }

    if (first_map[byte] == 'v') {
        instruction->map = read_vector_prefix(reading, byte);
        byte = next_byte(reading);
    } else if (byte == ESCAPE) {
        byte = next_byte(reading);
        instruction->map = byte == 0x38 ? 2 : byte == 0x3a ? 3 : 1;
        if (instruction->map > 1)
            byte = next_byte(reading);
    }

    instruction->opcode = byte;
    if (instruction->map <= 1)
        return (instruction->map == 0 ? first_map : second_map)[byte];
    return (char)(instruction->map == 3 ? 'B' : 'm');
}

static int extended(const Reading *reading, unsigned field, unsigned bit)
{
    return (int)(field & 7) + ((reading->rex & bit) != 0 ? 8 : 0);
}

static void read_modrm(Reading *reading, X86Instruction *instruction)
{
    enum {
        HAS_SIB = 4,
        NO_INDEX = 4,
        HAS_NO_BASE = 5
    };
    uint8_t modrm = next_byte(reading);
    unsigned mode = modrm >> 6;
    unsigned base = modrm & 7;
    bool has_index = false;

    instruction->reg = extended(reading, modrm >> 3, REX_R);
    instruction->is_memory = mode != 3;
    if (instruction->is_memory && base == HAS_SIB) {
        uint8_t sib = next_byte(reading);
        base = sib & 7;
        has_index = extended(reading, sib >> 3, REX_X) != NO_INDEX;
    }

    bool is_absolute = mode == 0 && base == HAS_NO_BASE;
    instruction->base = is_absolute || has_index ? X86_NO_BASE : extended(reading, base, REX_B);
    if (mode == 1 || mode == 2 || is_absolute)
        instruction->displacement = cursor_signed(&reading->code, mode == 1 ? 1 : 4);
}

static size_t immediate_size(const Reading *reading, const X86Instruction *instruction, char letter)
{
    size_t full = reading->is_short && !instruction->is_wide ? 2 : 4;

    switch (letter) {
    case 'b':
    case 'B':
        return 1;
    case 'w':
        return 2;
    case 'e':
        return 3;
    case 'z':
    case 'Z':
        return full;
    case 'q':
        return instruction->is_wide ? 8 : full;
    case 'a':
        return 8;
    case 't':
        if ((instruction->reg & 7) > 1)
            return 0;
        return instruction->opcode == 0xf6 ? 1 : full;
    default:
        return 0;
    }
}

bool x86_instruction_read(const uint8_t *code, size_t size, X86Instruction *instruction)
{
    Reading reading = {.code = {code, code + size}};
    *instruction = (X86Instruction){.base = X86_NO_BASE};

    char letter = read_opcode(&reading, instruction);
    instruction->is_wide = (reading.rex & REX_W) != 0;
    instruction->reg = extended(&reading, instruction->opcode, REX_B);
    if (letter == 'm' || letter == 'B' || letter == 'Z' || letter == 't')
        read_modrm(&reading, instruction);

    size_t immediate = immediate_size(&reading, instruction, letter);
    if (immediate > 0)
        instruction->immediate = cursor_signed(&reading.code, immediate);
    instruction->length = (size_t)(reading.code.next - code);
    return !reading.code.failed && letter != 'x';
}
