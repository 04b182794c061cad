/* A --help that fits a screen: the examples, and only the options that most people need. */
#pragma once

#include <glib.h>

/* If the first argument asks for help, prints it and returns TRUE.
 * `common_options` is a list of long names that ends with NULL. */
gboolean brief_help_answer(GOptionContext *context, char **arguments,
                           const char *const *common_options);
