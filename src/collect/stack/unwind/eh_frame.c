#include "collect/stack/unwind/eh_frame.h"

#include <dwarf.h>

enum {
    SIZE_FORMAT_BITS = 0x0f,
};

static Cursor open_entry(const LoadedObject *object, uintptr_t address)
{
    Cursor cursor = cursor_in_object(object, address);
    uint64_t length = cursor_unsigned(&cursor, 4);
    if (length == UINT32_MAX)
        length = cursor_unsigned(&cursor, 8);
    return cursor_block(&cursor, length);
}

static bool read_augmentation(const char *letters, Cursor data, FrameDescription *description)
{
    for (; *letters != '\0'; letters++) {
        switch (*letters) {
        case 'R':
            description->pointer_encoding = cursor_unsigned(&data, 1);
            break;
        case 'S':
            description->is_signal_frame = true;
            break;
        case 'P': /* The personality routine and the exception table do not matter here. */
            cursor_pointer(&data, cursor_unsigned(&data, 1) & SIZE_FORMAT_BITS);
            break;
        case 'L':
            cursor_unsigned(&data, 1);
            break;
        case 'B': /* On aarch64: which key signs return addresses, and that the stack is tagged. */
        case 'G':
            break;
        default:
            return false;
        }
    }
    return !data.failed;
}

static bool read_common_entry(Cursor entry, uint32_t own_id, FrameDescription *description)
{
    uint64_t id = cursor_unsigned(&entry, 4);
    uint64_t version = cursor_unsigned(&entry, 1);
    const char *augmentation = (const char *)entry.next;
    while (cursor_unsigned(&entry, 1) != 0)
        continue;

    /* The sizes of an address and of a segment selector. */
    if (version == 4)
        cursor_block(&entry, 2);
    description->code_alignment = cursor_uleb(&entry);
    description->data_alignment = cursor_sleb(&entry);
    description->return_register = version == 1 ? cursor_unsigned(&entry, 1) : cursor_uleb(&entry);
    if (entry.failed || id != own_id || (version != 1 && version != 3 && version != 4))
        return false;

    description->has_augmentation_data = augmentation[0] == 'z';
    if (description->has_augmentation_data) {
        Cursor data = cursor_block(&entry, cursor_uleb(&entry));
        if (!read_augmentation(augmentation + 1, data, description))
            return false;
    } else if (augmentation[0] != '\0') {
        return false;
    }
    description->common_instructions = entry;
    return true;
}

static bool read_function_entry(Cursor entry, FrameDescription *description)
{
    description->function_start = cursor_pointer(&entry, description->pointer_encoding);
    description->function_size =
        cursor_pointer(&entry, description->pointer_encoding & SIZE_FORMAT_BITS);
    if (description->has_augmentation_data)
        cursor_block(&entry, cursor_uleb(&entry));
    description->instructions = entry;
    return !entry.failed;
}

bool eh_frame_read(const LoadedObject *object, uintptr_t place, FrameDescription *description)
{
    *description = (FrameDescription){.pointer_encoding = DW_EH_PE_absptr};

    Cursor entry = open_entry(object, place);
    uintptr_t position = (uintptr_t)entry.next;
    uintptr_t common_entry = position - cursor_unsigned(&entry, 4);
    return !entry.failed && common_entry != position &&
           read_common_entry(open_entry(object, common_entry), 0, description) &&
           read_function_entry(entry, description);
}

static Cursor open_debug_entry(Cursor section, size_t offset)
{
    cursor_block(&section, offset);
    return cursor_block(&section, cursor_unsigned(&section, 4));
}

bool debug_frame_read(Cursor section, size_t offset, FrameDescription *description)
{
    *description = (FrameDescription){.pointer_encoding = DW_EH_PE_absptr};

    Cursor entry = open_debug_entry(section, offset);
    uint64_t common_entry = cursor_unsigned(&entry, 4);
    return !entry.failed && common_entry != UINT32_MAX &&
           read_common_entry(open_debug_entry(section, common_entry), UINT32_MAX, description) &&
           read_function_entry(entry, description);
}
