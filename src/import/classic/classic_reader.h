/* Reads vmon.out as Sandia's VProf and IBM's mpitrace wrote it: version 4, a histogram of
 * addresses. */
#pragma once

#include "import/formats.h"

extern const Format classic_format;
