/* The dialogs whose API later versions of GTK and libadwaita replace, kept in one place. */
#pragma once

#include <adwaita.h>

/* Called only if the user accepts. `paths` ends with NULL. */
typedef void (*PathsChosen)(GtkWindow *parent, const char *const *paths);

void dialogs_choose_folder(GtkWindow *parent, PathsChosen chosen);
void dialogs_choose_files(GtkWindow *parent, PathsChosen chosen);
void dialogs_choose_export(GtkWindow *parent, const char *title, const char *name,
                           PathsChosen chosen);

void dialogs_show_error(GtkWindow *parent, const char *heading, const char *text);
void dialogs_show_about(GtkWindow *parent);
