#include "fuzz/examples.h"

#include "fuzz/exercise.h"
#include "import/format_table.h"

#include <fts.h>

static void clear_example(gpointer data)
{
    Example *example = data;
    g_free(example->path);
    g_bytes_unref(example->bytes);
}

static void add_if_recognised(GArray *examples, const char *path)
{
    char *contents = NULL;
    gsize size = 0;
    g_assert_true(g_file_get_contents(path, &contents, &size, NULL));

    g_autoptr(GBytes) bytes = g_bytes_new_take(contents, size);
    const Format *format = exercise_recognise((const guint8 *)contents, size);
    if (format != NULL)
        g_array_append_vals(examples, &(Example){g_strdup(path), g_bytes_ref(bytes), format}, 1);
}

static void check_every_format_has_one(const GArray *examples)
{
    for (guint row = 0; format_in_row(row) != NULL; row++) {
        gboolean has_example = format_in_row(row)->opens_file_itself;
        for (guint i = 0; i < examples->len; i++)
            has_example |= g_array_index(examples, Example, i).format == format_in_row(row);
        if (!has_example)
            g_error("row %u of the table of formats has no file in tests/fuzz/seeds", row);
    }
}

static int compare_entries(const FTSENT **first, const FTSENT **second)
{
    return strcmp((*first)->fts_name, (*second)->fts_name);
}

GArray *examples_find(const char *source_folder)
{
    GArray *examples = g_array_new(FALSE, FALSE, sizeof(Example));
    g_autofree char *data = g_build_filename(source_folder, "tests", "data", NULL);
    g_autofree char *seeds = g_build_filename(source_folder, "tests", "fuzz", "seeds", NULL);
    FTS *walk =
        fts_open((char *[]){data, seeds, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, compare_entries);
    g_assert_nonnull(walk);
    g_array_set_clear_func(examples, clear_example);

    for (const FTSENT *entry = NULL; (entry = fts_read(walk)) != NULL;) {
        if (entry->fts_info == FTS_F)
            add_if_recognised(examples, entry->fts_path);
    }
    fts_close(walk);
    check_every_format_has_one(examples);
    return examples;
}
