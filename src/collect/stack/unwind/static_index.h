/* A statically linked program has no .eh_frame_hdr, so its .eh_frame is indexed at the start. */
#pragma once

#include <stdint.h>

/* On a thread of the program. Does nothing if the program has an index of its own. */
void static_index_build(void);

/* Signal-safe. The entry of the last function that starts at or before the address, or 0. */
uintptr_t static_index_search(uintptr_t address);
