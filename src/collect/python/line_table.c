#include "collect/python/line_table.h"

enum {
    INSTRUCTION_SIZE = 2,
    RANGE_WITHOUT_LINE = -128,

    LOCATION_START_BIT = 0x80,
    LOCATION_SAME_LINE = 10, /* This kind and the next two add 0, 1 and 2 to the line. */
    LOCATION_WITHOUT_COLUMNS = 13,
    LOCATION_LONG = 14,

    NUMBER_BITS_PER_BYTE = 6,
    NUMBER_GOES_ON = 1 << NUMBER_BITS_PER_BYTE,
};

/* Pairs of the distance to the next line's first instruction, and the step to that line. */
static int64_t find_by_starts(const LineTable *table, Memory *memory, int64_t offset)
{
    int64_t line = table->first_line;
    int64_t start = 0;

    for (size_t i = 0; i + 1 < table->size && !memory->failed; i += 2) {
        start += memory_byte(memory, table->start + i);
        if (start > offset)
            break;
        line += (int8_t)memory_byte(memory, table->start + i + 1);
    }
    return line;
}

/* Pairs of the size of a range, and the step to its line. */
static int64_t find_by_ranges(const LineTable *table, Memory *memory, int64_t offset)
{
    int64_t line = table->first_line;
    int64_t end = 0;

    for (size_t i = 0; i + 1 < table->size && end <= offset && !memory->failed; i += 2) {
        int8_t step = (int8_t)memory_byte(memory, table->start + i + 1);
        end += memory_byte(memory, table->start + i);
        line += step != RANGE_WITHOUT_LINE ? step : 0;
    }
    return line;
}

/* The sign is the lowest bit. */
static int64_t read_signed_number(Memory *memory, uintptr_t address)
{
    int64_t number = 0;
    uint8_t byte = NUMBER_GOES_ON;

    for (unsigned shift = 0; (byte & NUMBER_GOES_ON) && shift < 32; shift += NUMBER_BITS_PER_BYTE) {
        byte = memory_byte(memory, address++);
        number |= (int64_t)(byte % NUMBER_GOES_ON) << shift;
    }
    return number & 1 ? -(number >> 1) : number >> 1;
}

/* An entry's first byte, which alone has the highest bit, holds its kind and its length. */
static int64_t find_by_locations(const LineTable *table, Memory *memory, int64_t offset)
{
    int64_t line = table->first_line;
    int64_t end = 0;

    for (size_t i = 0; i < table->size && end <= offset && !memory->failed; i++) {
        uint8_t byte = memory_byte(memory, table->start + i);
        if (!(byte & LOCATION_START_BIT))
            continue;

        int kind = byte >> 3 & 0xf;
        end += ((byte & 7) + 1) * INSTRUCTION_SIZE;
        if (kind == LOCATION_WITHOUT_COLUMNS || kind == LOCATION_LONG)
            line += read_signed_number(memory, table->start + i + 1);
        else if (kind > LOCATION_SAME_LINE && kind < LOCATION_WITHOUT_COLUMNS)
            line += kind - LOCATION_SAME_LINE;
    }
    return line;
}

int64_t line_table_find(const LineTable *table, Memory *memory, int64_t offset)
{
    switch (table->format) {
    case LINES_BY_STARTS:
        return find_by_starts(table, memory, offset);
    case LINES_BY_RANGES:
        return find_by_ranges(table, memory, offset);
    default:
        return find_by_locations(table, memory, offset);
    }
}
