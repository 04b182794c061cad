/* Names a lock by the variable that holds it. It is done while recording, since stored names cover
 * only code. For the writer thread, with the modules pinned. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The symbol, or "MODULE+0xOFFSET" in a stripped file. Empty on the heap or a stack. */
void variable_name_at(uintptr_t address, char *name, size_t capacity);
