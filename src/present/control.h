/* The switches and choices above a view in the window, described without a toolkit. */
#pragma once

#include "present/options.h"

/* A view as it is shown. */
typedef struct {
    const Query *query;
    ViewOptions *options;
    Chart *chart;        /* May be NULL. */
    FunctionId function; /* The selected one, or NO_ID. */

    /* What a control asks of the window, which in any case draws the chart again. */
    gboolean recomposes;
    Table *new_table;
    gboolean hides_chart; /* Beside the new table. */
} ShownView;

typedef struct {
    char *label;
    double value;
} Choice;

typedef enum {
    CONTROL_SWITCH,
    CONTROL_PAIR, /* A switch as two buttons. */
    CONTROL_CHOICE,
    CONTROL_BUTTON,
} ControlKind;

/* Its texts are untranslated. */
typedef struct {
    ControlKind kind;
    const char *label; /* With its mnemonic. */
    const char *tooltip;

    /* The setting, if there is one, takes the new value. Without `apply`, the view is recomposed.
     */
    const Setting *setting;
    void (*apply)(ShownView *view, double value);

    void (*list_choices)(const ShownView *view, GArray *choices);
    const char *label_when_off; /* Of a pair. */

    /* These may be NULL. The first is asked in place of the setting, and again at each pick. */
    double (*value)(const ShownView *view);
    gboolean (*is_offered)(const ShownView *view);
} Control;

/* Takes over the label. */
static inline void choices_add(GArray *choices, char *label, double value)
{
    Choice choice = {.value = value};
    choice.label = label;
    g_array_append_val(choices, choice);
}

static inline gboolean shown_view_has_chart(const ShownView *view)
{
    return view->chart != NULL;
}
