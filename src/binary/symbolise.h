/* Says what each sampled address of a module is in the source. */
#pragma once

#include "binary/object_file.h"
#include "model/names.h"

/* Gives every one of `frames`, an array of FrameId, at least one site. With no `file`, or
 * where it has no name for an address, the function is named by module and offset. */
void symbolise_module(Code *code, ModuleId module, const ObjectFile *file, GArray *frames);

/* The same for all frames of `names`, which are of one module. It also finds the loops of the hot
 * routines: `shares` has, by frame, the share of the samples with it on their stack. */
void symbolise_with_loops(Names *names, ModuleId module, const ObjectFile *file,
                          const double *shares);
