/* Renders a document as plain text. Charts are left out. */
#pragma once

#include "present/document.h"

void text_render(const Document *document, GString *output);
