/* The dialogs whose API later versions of GTK and libadwaita replace, kept in one place. */
#pragma once

#include <adwaita.h>

/* Called only if the user accepts, and the owner is still in its window. `paths` ends with NULL. */
typedef void (*PathsChosen)(GtkWidget *owner, const char *const *paths);

void dialogs_choose_folder(GtkWidget *owner, const char *title, PathsChosen chosen);
void dialogs_choose_folders(GtkWidget *owner, const char *title, PathsChosen chosen);
void dialogs_choose_files(GtkWidget *owner, const char *title, PathsChosen chosen);
void dialogs_choose_export(GtkWidget *owner, const char *title, const char *name,
                           PathsChosen chosen);

/* Asks before something that cannot be undone. */
void dialogs_confirm(GtkWindow *parent, const char *heading, const char *text, const char *label,
                     void (*confirmed)(GtkWindow *parent));

void dialogs_show_in_editor(GtkWindow *parent, const char *path);
void dialogs_show_help(GtkWindow *parent);
void dialogs_show_error(GtkWindow *parent, const char *heading, const char *text);
void dialogs_show_about(GtkWindow *parent);
