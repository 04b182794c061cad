/* The text of the process's "status" in /proc. Several parts need it, and the kernel takes long to
 * make it, so it is read at most once in a pass. For the writer thread. */
#pragma once

#include "collect/runtime/collector.h"

const char *process_status(void);
bool process_status_was_read(void);

void process_status_end_pass(const WriterPass *pass);

/* On a thread of the program, before the writer thread starts. */
void process_status_reset(void);
