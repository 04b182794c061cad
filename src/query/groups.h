/* The cost of routines, gathered by the file that defines them or by their module. */
#pragma once

#include "query/spread.h"

typedef enum {
    GROUP_ROUTINE,
    GROUP_LINE,
    GROUP_FILE,
    GROUP_MODULE,
    GROUP_KIND_COUNT,
} GroupKind;

typedef struct {
    const char *file; /* NULL for a whole module, or for its routines that have no file. */
    ModuleId module;
    FunctionId hottest;
    Cost self;
    Cost total; /* With what its routines call; a sample counts once. */
} Group;

/* For the command line; not translated. */
const char *grouping_name(GroupKind grouping);

/* By file or by module: Groups, with the most self cost first. */
GArray *groups_new(const Query *query, GroupKind grouping);

/* Of their self cost, by group. NULL with fewer than two ranks. */
Spread *groups_spread(const Query *query, GroupKind grouping, const GArray *groups);

/* The costliest routine of that name, which may leave out the parameters. Failing that, the
 * costliest for which it is short, as with --within; or NO_ID. */
FunctionId groups_find_routine(const Query *query, const char *name);

/* The hottest that is code, and not a stand-in for waiting. NO_ID without samples. */
FunctionId groups_hottest_routine(const Query *query);
