/* From what the user has typed into the recording dialog to the command that records it. */
#pragma once

#include <glib.h>

/* As typed. NULL is the same as an empty text. No shell sees them, but quotes work as in one. */
typedef struct {
    const char *program;
    const char *arguments;
    const char *folder;
    const char *environment;
    const char *launcher;
    const char *run_folder;
    const char *rate;
    const char *events;
    const char *trigger;
    const char *counts;
    gboolean watches_files;
    gboolean traces_messages;
} RecordSettings;

typedef struct {
    char *title; /* The program's name, for display. */
    GStrv command;
    GStrv environment;
    char *folder; /* These two are absolute. */
    char *run_folder;
} RecordPlan;

/* The error is a sentence that names the field. */
RecordPlan *record_plan_new(const RecordSettings *settings, GError **error);
RecordPlan *record_plan_new_for_demo(GError **error);
void record_plan_free(RecordPlan *plan);

/* As it would be typed into a shell. */
char *record_plan_describe(const RecordPlan *plan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RecordPlan, record_plan_free)
