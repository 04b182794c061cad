/* Drops rows from a procmon file, and keeps its peaks and both of its ends. */
#pragma once

#include "import/formats.h"

/* Keeps about `detail` of the rows. NULL if the file is not as the monitor wrote it. */
GByteArray *procmon_thin(const Input *input, double detail);
