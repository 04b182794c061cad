/* Lets a process of a run that has many write to its host's shared file (format/short_file.h), for
 * as long as it may turn out to be short. For the writer thread, except where noted. */
#pragma once

#include "collect/runtime/collector.h"
#include "collect/runtime/output/output_file.h"
#include "format/short_file.h"

/* Both on a thread of the program, before the writer thread starts. */
void short_output_reset(void);
void short_output_forbid(void);

/* For a process that has no files yet. False if it is to make its own. */
bool short_output_begin(void);
bool short_output_is_in_use(void);
bool short_output_is_outgrown(const WriterPass *pass);

void short_output_add(ShortPart part, const void *bytes, size_t size);
void short_output_end_pass(const WriterPass *pass);

/* Adds to the procmon text of a child. Does nothing if there is no shared file. */
void short_output_add_for_child(uint32_t pid, const void *bytes, size_t size);

/* Copies this process's pieces into a capture file of its own, and ends the sharing. False if there
 * are none. The procmon file follows, if short_output_has_moved(). */
bool short_output_move_capture(OutputFile *file, bool is_new);
bool short_output_has_moved(void);
void short_output_move_procmon(OutputFile *file, bool is_new);
