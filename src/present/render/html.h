/* A document as one web page that loads nothing: its tables sort, and its flame graphs zoom. */
#pragma once

#include "present/document.h"

void html_render(const Document *document, GString *page);
