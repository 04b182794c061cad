/* What the readers of other profilers' files share. Such a file may bring names in place of
 * addresses, a period for each sample, and nothing about the process that wrote it. */
#pragma once

#include "import/formats.h"

typedef struct {
    const Input *input;
    Profile *profile;
    guint64 sample_count;
    guint64 total_weight;
    gboolean is_full; /* The weights no longer fit into a sum, and later samples were dropped. */
    guint skipped_lines;
    guint first_skipped_line;
    GHashTable *series;
    FrameId first_frame;
} Importer;

void importer_init(Importer *importer, const Input *input, Profile *profile);
void importer_clear(Importer *importer);

/* A process that is known by nothing but its file. */
Process *importer_add_process(const Importer *importer);

/* The number that ends a name such as vmon.out.3, or NO_RANK. */
int importer_rank_in_name(const Importer *importer);

/* The program, for a file that holds its addresses and does not say which it is. */
ModuleId importer_unidentified_program(const Importer *importer);

/* A new frame, which the caller names with code_name_frame(). An address of 0 is unknown. */
FrameId importer_add_frame(const Importer *importer, ModuleId module, guint64 address,
                           guint64 routine_start);

void importer_add_sample(Importer *importer, Thread *thread, const Metric *metric, guint64 period,
                         Sample sample);

void importer_skip_line(Importer *importer, guint number);

/* Warns of what was left out, or fails if there was no sample. `expected` says, in a clause that
 * can follow a semicolon, what a line should be. */
gboolean importer_finish(const Importer *importer, const char *expected, GError **error);

/* After the last file. Of the processes that are known by their files alone, several with one event
 * are ranks, also where the files' names end in no number, or in the same. */
void importer_number_ranks(Profile *profile);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Importer, importer_clear)
