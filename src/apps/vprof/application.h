/* The application: resources, keyboard shortcuts and quitting. */
#pragma once

#include <adwaita.h>

/* Each call of vprof is a process of its own, so that it belongs to the shell that started it. */
GtkApplication *application_new(void);
