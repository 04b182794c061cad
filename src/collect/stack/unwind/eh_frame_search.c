#include "collect/stack/unwind/eh_frame_search.h"

#include "collect/stack/unwind/static_index.h"

#include <dwarf.h>

enum {
    INDEX_VERSION = 1,
    /* The only one that linkers write, and the only one that can be searched in place. */
    INDEX_ENCODING = DW_EH_PE_datarel | DW_EH_PE_sdata4,
};

/* Both are offsets from the start of .eh_frame_hdr. */
typedef struct {
    int32_t function;
    int32_t description;
} IndexEntry;

/* Returns the entry of the last function that starts at or before the address, or 0. */
static uintptr_t search_index(const LoadedObject *object, uintptr_t address)
{
    uintptr_t base = object->eh_frame_index;
    Cursor cursor = cursor_in_object(object, base);
    uint64_t version = cursor_unsigned(&cursor, 1);
    uint8_t section_encoding = cursor_unsigned(&cursor, 1);
    uint8_t count_encoding = cursor_unsigned(&cursor, 1);
    uint8_t table_encoding = cursor_unsigned(&cursor, 1);
    cursor_pointer(&cursor, section_encoding);
    uint32_t count = cursor_pointer(&cursor, count_encoding);
    Cursor table = cursor_block(&cursor, count * sizeof(IndexEntry));
    if (table.failed || version != INDEX_VERSION || table_encoding != INDEX_ENCODING ||
        (uintptr_t)table.next % _Alignof(IndexEntry) != 0)
        return 0;

    const IndexEntry *entries = (const IndexEntry *)table.next;
    size_t low = 0;
    size_t high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (base + entries[middle].function <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? base + entries[low - 1].description : 0;
}

bool eh_frame_find(const LoadedObject *object, uintptr_t address, FrameDescription *description)
{
    uintptr_t place =
        object->eh_frame_index != 0 ? search_index(object, address) : static_index_search(address);
    return eh_frame_read(object, place, description) &&
           address - description->function_start < description->function_size;
}
