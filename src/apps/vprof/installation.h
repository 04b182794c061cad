/* Finds the other parts of VProf from where this program is, be that under a prefix or in a build.
 */
#pragma once

#include <glib.h>

typedef enum {
    PART_VMON,
    PART_DEMO,
    PART_HELP, /* Its first page. */
} Part;

char *installation_find(Part part, GError **error);
