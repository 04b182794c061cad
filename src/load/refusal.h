/* Says why a file that no format claims cannot be read. */
#pragma once

#include "import/formats.h"

/* A translated clause that can follow the file's name. */
const char *refusal_explain(const Input *head);
