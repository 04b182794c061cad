/* Reads an OTF2 archive through libotf2, a location at a time. */
#pragma once

#include "formats/trace/script.h"

/* The script's input is the anchor file. What goes wrong stops the script. */
void otf2_archive_read(Script *script);
