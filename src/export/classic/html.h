/* The classic report as a folder of web pages that need nothing but each other. */
#pragma once

#include "export/classic/classic.h"

/* Makes the folder, and fails if it exists. */
gboolean classic_html_write(const Classic *classic, const char *folder, GError **error);
