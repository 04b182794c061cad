#include "features/io/small_calls.h"

#include "features/io/files.h"

#include <glib/gi18n.h>

enum {
    FEWEST_CALLS = 1000,
    LARGEST_MEAN_BYTES = 1024, /* A stream's buffer is at least four times that. */
};

#define SMALLEST_SHARE_OF_RUN 0.05
#define SHORTEST_SECONDS 0.02

/* The elapsed time that it costs the run: processes use their files side by side. */
static double longest_in_one_process(const Query *query, const char *path, gboolean is_writing)
{
    double longest = 0;

    for (guint i = 0; i < query->processes->len; i++) {
        GHashTable *files = query_process(query, i)->files;
        const FileUse *use = files != NULL ? g_hash_table_lookup(files, path) : NULL;
        if (use != NULL)
            longest = MAX(longest, is_writing ? use->writing.seconds : use->reading.seconds);
    }
    return longest;
}

static char *describe(const FileUse *use, gboolean is_writing)
{
    const FileTraffic *traffic = is_writing ? &use->writing : &use->reading;
    g_autofree char *calls = unit_format(UNIT_COUNT, traffic->calls);
    g_autofree char *size = unit_format(UNIT_BYTES, traffic->bytes / traffic->calls);
    g_autofree char *time = unit_format(UNIT_SECONDS, traffic->seconds);

    return g_strdup_printf(
        is_writing ? _("%s is written in %s calls of %s on average, which take %s of elapsed time.")
                   : _("%s is read in %s calls of %s on average, which take %s of elapsed time."),
        text_base_name(use->path), calls, size, time);
}

static void add_if_small(const Query *query, const FileUse *use, gboolean is_writing,
                         GArray *findings)
{
    const FileTraffic *traffic = is_writing ? &use->writing : &use->reading;
    if (traffic->calls < FEWEST_CALLS || traffic->bytes > LARGEST_MEAN_BYTES * traffic->calls)
        return;

    double seconds = longest_in_one_process(query, use->path, is_writing);
    if (seconds < SHORTEST_SECONDS || seconds < SMALLEST_SHARE_OF_RUN * query->profile->duration)
        return;

    Finding finding = {
        .kind = is_writing ? "small-writes" : "small-reads",
        .title = is_writing ? _("Small writes") : _("Small reads"),
        .view = "files",
        .text = describe(use, is_writing),
        .function = NO_ID,
        .process = NO_ID,
        .seconds = MIN(seconds, query->profile->duration),
        .advice = g_strdup(
            is_writing ? _("Write through a buffer, and do not flush it after each record: in C++, "
                           "end lines with '\\n' and not with std::endl.")
                       : _("Read through a buffer, or read many records in one call.")),
    };
    g_array_append_val(findings, finding);
}

/* Time in any other pipe or socket may be spent waiting for its other end. Files are counted over
 * a whole process, so they say nothing of a part of one. */
void small_calls_add_findings(const Query *query, GArray *findings)
{
    if (!query_has_files(query) || filter_limits_time(query->filter) ||
        query->filter->threads->len > 0 || query->filter->within != NULL)
        return;

    const Files *files = query_files(query);
    for (guint i = 0; i < files->uses->len; i++) {
        const FileUse *use = files_use(files, i);
        if (!file_use_is_stream(use) || g_str_has_prefix(use->path, "<std"))
            add_if_small(query, use, TRUE, findings);
        if (!file_use_is_stream(use))
            add_if_small(query, use, FALSE, findings);
    }
}
