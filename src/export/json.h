/* Every feature's lists, for scripts. help/reference/json.md has the fields. */
#pragma once

#include "present/document.h"

/* With the tables of `view` too, unless that is NULL. */
void json_render(const Query *query, const Document *view, GString *output);
