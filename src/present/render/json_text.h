/* Writes a tree as JSON that every parser accepts. */
#pragma once

#include <json-glib/json-glib.h>

/* Changes the tree: a number that is not finite becomes null. */
char *json_text(JsonNode *root);
