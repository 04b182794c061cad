/* A --help that fits a screen: the examples, and only the options that most people need. */
#pragma once

#include <glib.h>

/* If the first argument asks for help, prints it and exits, as GLib's parser would.
 * `common_options` is a list of long names that ends with NULL. */
void brief_help_answer(GOptionContext *context, char **arguments,
                       const char *const *common_options);
