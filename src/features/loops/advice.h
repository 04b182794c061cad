/* What to try on a loop, in the terms of its compiler and language. */
#pragma once

#include "features/loops/diagnosis.h"

/* Each is for a loop with that diagnosis. */
char *advice_for_scalar(const SourceLoop *loop);
char *advice_for_narrow(const SourceLoop *loop);
char *advice_for_divides(const SourceLoops *loops, const SourceLoop *loop);
char *advice_for_stride(const Code *code, const SourceLoop *loop);
