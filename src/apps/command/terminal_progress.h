/* A line on standard error that says how far a long job has come. It appears only on a terminal,
 * and only once the program has been busy for a second. */
#pragma once

#include "load/progress.h"

typedef struct TerminalProgress TerminalProgress;

TerminalProgress *terminal_progress_new(void);

/* For the job to report to. */
const Progress *terminal_progress_get(TerminalProgress *terminal);

/* Rubs out the line. */
void terminal_progress_free(TerminalProgress *terminal);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TerminalProgress, terminal_progress_free)
