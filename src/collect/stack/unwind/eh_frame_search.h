/* Finds the .eh_frame entry that describes an address, through the .eh_frame_hdr index. */
#pragma once

#include "collect/stack/unwind/eh_frame.h"

bool eh_frame_find(const LoadedObject *object, uintptr_t address, FrameDescription *description);
