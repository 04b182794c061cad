/* Finds the .eh_frame entry that describes an address, through the .eh_frame_hdr index. */
#pragma once

#include "collect/runtime/loaded_object.h"
#include "collect/runtime/unwind/cursor.h"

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

bool eh_frame_find(const LoadedObject *object, uintptr_t address, FrameDescription *description);

/* False if the entry that lies at `place` describes no function. */
bool eh_frame_read(const LoadedObject *object, uintptr_t place, FrameDescription *description);
