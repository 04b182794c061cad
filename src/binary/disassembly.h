/* The machine instructions of a routine, with the source line of each. */
#pragma once

#include "model/code.h"

typedef struct {
    guint64 address;
    char *text;
    char *file; /* NULL without debug information. */
    guint line;

    /* Where instructions vary in size, there is no telling where the next begins after one that the
     * decoder does not know. That one then stands for all the rest of the routine. */
    guint size;
} Instruction;

/* Instructions, by address. Fails, with a sentence for the user, unless the module's file is still
 * the one that ran. */
GArray *disassemble(const Module *module, AddressRange range, GError **error);
