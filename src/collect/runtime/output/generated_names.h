/* Gives the frames of generated code their names as they are written. Some compilers tell the names
 * only as the program ends; those follow in records of their own. For the writer thread. */
#pragma once

#include "collect/runtime/modules/code_address.h"
#include "format/writer.h"

/* For a frame outside every file: its routine's module or, if that is unknown, the frame itself. */
CodeAddress generated_names_apply(CodeAddress frame);

/* Of the frames that were written without a name, and have one now. */
void generated_names_write_late(CaptureWriter *writer);

/* In the child of a fork. */
void generated_names_forget(void);
