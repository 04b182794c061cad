/* The cost of each line of one file or routine, with and without what the line calls. */
#pragma once

#include "query/flat.h"

typedef struct {
    Site site; /* If several routines share the line, it names the first that was seen. */
    Cost self;
    Cost total; /* With inlined and other callees; recursion counts once. */

    /* The parts of the total in which Python code ran, and machine code. Both are nothing unless it
     * is a line of Python, and the metric is the processor's. */
    Cost interpreted;
    Cost native;

    /* The costliest routine that it calls, or NO_ID. */
    FunctionId callee;
    Cost callee_cost;
    gboolean is_callee_inlined;
    guint callee_count;
} ProfiledLine;

/* ProfiledLines that have a cost, by file and line. */
GArray *line_profile_of_file(const Query *query, const char *file);
GArray *line_profile_of_function(const Query *query, FunctionId function);

/* In the lines of a file; NULL if that line has no cost. */
const ProfiledLine *line_profile_find(const GArray *lines, guint line);

/* Where to look first in a routine: its hottest line, or if it does little itself, its costliest
 * call. Without lines, where it is defined; `file` is NULL if that is unknown too. */
Site line_profile_hottest(const Query *query, FunctionId function);

/* Why the site has no line, or why its costs are not by line; or NULL. */
const char *line_profile_caveat(const Query *query, const Site *site);

/* As "dot (inlined) 34.0%, and 2 more". NULL if it calls nothing. */
char *line_profile_describe_callees(const Query *query, const ProfiledLine *line);

static inline const ProfiledLine *line_profile_at(const GArray *lines, guint index)
{
    return &g_array_index(lines, ProfiledLine, index);
}
