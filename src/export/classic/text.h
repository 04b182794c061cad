/* The classic report as text. */
#pragma once

#include "export/classic/classic.h"

/* A listing whose source is missing is left out. */
void classic_text_render(const Classic *classic, GString *output);
