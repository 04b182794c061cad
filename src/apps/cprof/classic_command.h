/* The options of the original cprof, and doing what they ask. */
#pragma once

#include "apps/command/request.h"
#include "export/classic/classic.h"

typedef struct {
    ClassicOptions options;
    gboolean wants_everything;
    char *html_folder;
    gboolean is_ignored; /* Takes the options that no longer mean anything. */
} ClassicCommand;

/* Appends the GOptionEntries that fill in the command. */
void classic_command_init(ClassicCommand *command, GArray *entries);
void classic_command_clear(ClassicCommand *command);

/* Whether any of the options was given. */
gboolean classic_command_is_wanted(const ClassicCommand *command);

/* As text, which scripts read, and not as web pages. */
gboolean classic_command_prints(const ClassicCommand *command);

gboolean classic_command_check(const ClassicCommand *command, GError **error);

/* Writes the web pages if they are wanted, and else adds the text to `output`. */
gboolean classic_command_run(ClassicCommand *command, const Request *request, const Query *query,
                             GString *output, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClassicCommand, classic_command_clear)
