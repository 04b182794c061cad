/* What a user should know about a run, in a sentence or two. */
#pragma once

#include "present/options.h"

typedef struct {
    const char *kind; /* For scripts; not translated. */
    const char *title;
    const char *view; /* The one that shows the evidence. */
    char *text;
    FunctionId function; /* Or NO_ID. */
    guint32 process;     /* Its index, or NO_ID. */
    double seconds;      /* The elapsed time that it costs the run, or 0 if that is unknown. */
    Site line;           /* The one to show. Without a file, that is the function's own hottest. */

    char *advice; /* What to try, in a sentence or two, or NULL. Owned, as the text is. */

    double ranking_seconds;  /* Unless 0, it ranks as if it cost this much. */
    double bytes_per_second; /* Of a growth, or 0. */

    /* May be NULL. Brings the evidence into view, before the window shows that. */
    void (*reveal)(const Query *query, const ViewOptions *options, guint64 subject);
    guint64 subject;
} Finding;

/* Appends one feature's Findings. */
typedef void (*Finder)(const Query *query, GArray *findings);

/* They are made once for each query, and are sorted. */
const GArray *findings_of(const Query *query, Finder finder);

/* The costliest first. */
void findings_sort(GArray *findings);

/* As a bullet, with its advice. */
void finding_add_to_document(Document *document, const Finding *finding);

/* As bullets: those whose evidence is the view of this name. */
void findings_add_to_document(Document *document, const GArray *findings, const char *view);

/* Short enough for a sentence. The second gives "solve, at cg.c:42". */
char *finding_short_name(const Query *query, FunctionId function);
char *finding_describe_site(const Query *query, const Site *site);

static inline const Finding *finding_at(const GArray *findings, guint index)
{
    return &g_array_index(findings, Finding, index);
}
