/* How views are to be composed, as the command line and the window's controls have set it. */
#pragma once

#include "present/document.h"
#include "query/groups.h"

/* A heading in --help-all. Its texts are untranslated. */
typedef struct {
    const char *name;
    const char *title;
    const char *description;
} SettingGroup;

extern const SettingGroup views_group;
extern const SettingGroup comparing_group;

/* A number that only one feature knows the meaning of. */
typedef struct Setting {
    const char *name; /* Of its option, or NULL. The next two are untranslated. */
    const char *description;
    const char *argument; /* NULL for a switch, which is 1 if it is given. */

    /* `option` is as it was typed, for the error. */
    gboolean (*parse)(const char *option, const char *text, double *value, GError **error);

    double usual;
    const SettingGroup *group;
    gboolean needs_baseline; /* It asks for a check against one, which has no place in a window. */
    const struct Setting *needs; /* Another, without which it does nothing; or NULL. */
} Setting;

typedef enum {
    MEDIUM_PAPER,    /* Tables must be short. */
    MEDIUM_TERMINAL, /* Charts are not shown. */
    MEDIUM_WINDOW,   /* One chart and one table, which share their selection. */
} Medium;

enum {
    MOST_SETTINGS = 32,
};

/* It is copied by assignment, as from one thread to another. All zeros is the usual. */
typedef struct {
    Medium medium;
    Paper paper;
    gboolean is_for_browser; /* It is composed as for paper, but has no pages to fill. */
    const char *routine;     /* The one to show the source of, or NULL for the hottest. */
    GroupKind grouping;
    double least_share; /* For a routine to be shown, or 0 for the usual. */

    struct {
        const Setting *setting;
        double value;
    } settings[MOST_SETTINGS];
} ViewOptions;

gboolean options_has(const ViewOptions *options, const Setting *setting);
double options_get(const ViewOptions *options, const Setting *setting);
void options_set(ViewOptions *options, const Setting *setting, double value);

static inline gboolean options_is_on(const ViewOptions *options, const Setting *setting)
{
    return options_get(options, setting) != 0;
}

/* How many rows a table gets, given the number that suit a page. */
static inline guint view_row_limit(const ViewOptions *options, guint on_paper)
{
    return options->medium == MEDIUM_PAPER ? on_paper : ALL_ROWS;
}
