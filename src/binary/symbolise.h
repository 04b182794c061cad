/* Says what each sampled address of a module is in the source. */
#pragma once

#include "binary/object_file.h"

/* Gives every one of `frames`, an array of FrameId, at least one site. With no `file`, or
 * where it has no name for an address, the function is named by module and offset. */
void symbolise_module(Code *code, ModuleId module, const ObjectFile *file, GArray *frames);
