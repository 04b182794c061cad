/* Reads an entry of .eh_frame, or of .debug_frame, which differs little. */
#pragma once

#include "collect/runtime/modules/loaded_object.h"
#include "collect/stack/unwind/cursor.h"

typedef struct {
    uintptr_t function_start;
    uintptr_t function_size;
    uint64_t code_alignment;
    int64_t data_alignment;
    uint64_t return_register;
    uint8_t pointer_encoding;
    bool has_augmentation_data;
    bool is_signal_frame;
    Cursor common_instructions;
    Cursor instructions;
} FrameDescription;

static inline Cursor cursor_in_object(const LoadedObject *object, uintptr_t address)
{
    return (Cursor){.next = (const uint8_t *)address,
                    .end = (const uint8_t *)object->end,
                    .failed = address < object->start || address >= object->end};
}

/* False if the entry that lies at `place` describes no function. */
bool eh_frame_read(const LoadedObject *object, uintptr_t place, FrameDescription *description);

/* Likewise, at an offset into the section. The function's start is as in the file. */
bool debug_frame_read(Cursor section, size_t offset, FrameDescription *description);
