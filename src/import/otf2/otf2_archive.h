/* Reads an OTF2 archive through libotf2, a location at a time. */
#pragma once

#include "import/trace/imported_trace.h"

/* The imported trace's input is the anchor file. What goes wrong stops the imported trace. */
void otf2_archive_read(ImportedTrace *imported);
