#include "model/sources.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

typedef struct {
    GBytes *bytes;
    gboolean was_changed;
} StoredCopy;

/* What the run says of a file. */
typedef struct {
    guint64 built; /* The date of the oldest module that has code from it; 0 if unknown. */
    guint last_line;
} Expectation;

/* The tables are by recorded path. */
struct Sources {
    const Code *code;
    SourceSearch *search;
    GHashTable *stored;
    GPtrArray *store_paths;
    GHashTable *expectations; /* Made when first needed. */
    GHashTable *files;
};

static void stored_copy_free(gpointer copy)
{
    g_bytes_unref(((StoredCopy *)copy)->bytes);
    g_free(copy);
}

static void source_file_free(SourceFile *file)
{
    g_free(file->problem);
    g_free(file->path);
    g_bytes_unref(file->bytes);
    g_ptr_array_unref(file->lines);
    g_free(file);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceFile, source_file_free)

Sources *sources_new(const Code *code)
{
    Sources *sources = g_new0(Sources, 1);
    sources->code = code;
    sources->search = source_search_new();
    sources->stored = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, stored_copy_free);
    sources->store_paths = g_ptr_array_new_with_free_func(g_free);
    sources->files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)source_file_free);
    return sources;
}

void sources_free(Sources *sources)
{
    source_search_free(sources->search);
    g_hash_table_unref(sources->stored);
    g_ptr_array_unref(sources->store_paths);
    g_clear_pointer(&sources->expectations, g_hash_table_unref);
    g_hash_table_unref(sources->files);
    g_free(sources);
}

void sources_set_search(Sources *sources, const SourceSearch *search)
{
    SourceSearch *copy = source_search_copy(search);
    source_search_free(sources->search);
    sources->search = copy;
    g_hash_table_remove_all(sources->files);
}

const SourceSearch *sources_search(const Sources *sources)
{
    return sources->search;
}

void sources_add_stored(Sources *sources, const char *recorded, GBytes *bytes, gboolean was_changed)
{
    StoredCopy copy = {g_bytes_ref(bytes), was_changed};
    g_hash_table_insert(sources->stored, text_make_printable(recorded),
                        g_memdup2(&copy, sizeof copy));
}

void sources_add_store(Sources *sources, const char *path)
{
    g_ptr_array_add(sources->store_paths, g_strdup(path));
}

void sources_forget_stored(Sources *sources)
{
    g_hash_table_remove_all(sources->stored);
}

static void expect_site(GHashTable *expectations, const Code *code, const Site *site)
{
    Expectation *expected = g_hash_table_lookup(expectations, site->file);
    if (expected == NULL) {
        expected = g_new0(Expectation, 1);
        g_hash_table_insert(expectations, (gpointer)site->file, expected);
    }

    guint64 built = code_module(code, code_function(code, site->function)->module)->file_mtime;
    if (expected->built == 0 || (built != 0 && built < expected->built))
        expected->built = built;
    expected->last_line = MAX(expected->last_line, site->line);
}

static Expectation expectation_of(Sources *sources, const char *recorded)
{
    const Code *code = sources->code;

    if (sources->expectations == NULL) {
        sources->expectations = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
        for (ScopeId id = 0; id < code->scopes->len; id++) {
            if (code_scope(code, id)->site.file != NULL)
                expect_site(sources->expectations, code, &code_scope(code, id)->site);
        }
    }

    const Expectation *expected = g_hash_table_lookup(sources->expectations, recorded);
    return expected != NULL ? *expected : (Expectation){0};
}

/* As compilers count them: a line ends with LF, CR LF or CR. */
static void split_lines(GPtrArray *lines, GBytes *bytes)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    g_autofree char *without_nuls = g_utf8_make_valid(size > 0 ? data : "", (gssize)size);
    g_autofree char *text = text_make_printable_keeping(without_nuls, "\t\r\n");
    const char *next = text_after_byte_order_mark(text, strlen(text));

    while (*next != '\0') {
        const char *start = next;
        next += strcspn(next, "\r\n");
        g_ptr_array_add(lines, g_strndup(start, next - start));
        next += *next == '\r';
        next += *next == '\n';
    }
}

/* Takes over the problem. */
static SourceFile *missing_file(char *problem)
{
    SourceFile *file = g_new0(SourceFile, 1);
    file->state = SOURCE_MISSING;
    file->problem = problem;
    file->lines = g_ptr_array_new_with_free_func(g_free);
    return file;
}

static SourceFile *file_of_bytes(GBytes *bytes, gboolean is_newer, Expectation expected)
{
    SourceFile *file = missing_file(NULL);
    file->bytes = g_bytes_ref(bytes);
    split_lines(file->lines, bytes);

    if (file->lines->len < expected.last_line)
        file->problem = g_strdup_printf(_("The program has code from line %u, which this file "
                                          "lacks: it is not the file that was compiled."),
                                        expected.last_line);
    else if (is_newer)
        file->problem = g_strdup(_("This file has changed since the program was built, so the "
                                   "costs may stand beside the wrong lines."));
    file->state = file->problem != NULL ? SOURCE_CHANGED : SOURCE_CURRENT;
    return file;
}

/* Takes over the path. NULL gives NULL. */
static SourceFile *read_from_disk(char *found_path, Expectation expected)
{
    g_autofree char *path = found_path;
    GStatBuf status;
    if (path == NULL || g_stat(path, &status) != 0)
        return NULL;

    if (status.st_size > SOURCE_MAX_SIZE) {
        g_autofree char *limit = g_format_size_full(SOURCE_MAX_SIZE, G_FORMAT_SIZE_IEC_UNITS);
        return missing_file(g_strdup_printf(_("The file is larger than %s."), limit));
    }

    /* Files in /proc claim to be empty, and some of them never end. */
    g_autoptr(GError) error = NULL;
    char *contents = NULL;
    gsize size = 0;
    if (status.st_size > 0 && !g_file_get_contents(path, &contents, &size, &error))
        return missing_file(text_make_printable(error->message));

    g_autoptr(GBytes) bytes = g_bytes_new_take(contents, size);
    gboolean is_newer = expected.built != 0 && status.st_mtime > (gint64)expected.built;
    SourceFile *file = file_of_bytes(bytes, is_newer, expected);
    file->path = g_steal_pointer(&path);
    return file;
}

typedef enum {
    PLACE_STORED,
    PLACE_BY_PREFIX,
    PLACE_RECORDED,
    PLACE_IN_FOLDERS,
    PLACE_COUNT,
} Place;

/* NULL if nothing is there. */
static SourceFile *look_in(Sources *sources, Place place, const char *recorded)
{
    Expectation expected = expectation_of(sources, recorded);
    const StoredCopy *copy = g_hash_table_lookup(sources->stored, recorded);
    char *doubt = NULL;

    switch (place) {
    case PLACE_STORED:
        return copy != NULL ? file_of_bytes(copy->bytes, copy->was_changed, expected) : NULL;
    case PLACE_BY_PREFIX:
        return read_from_disk(source_search_by_prefix(sources->search, recorded), expected);
    case PLACE_RECORDED:
        return read_from_disk(source_search_in_place(recorded), expected);
    default: {
        char *path = source_search_in_folders(sources->search, recorded, &doubt);
        return doubt != NULL ? missing_file(doubt) : read_from_disk(path, expected);
    }
    }
}

/* The first file that is current. Failing that, a place that the user named beats the others. */
static SourceFile *find(Sources *sources, const char *recorded)
{
    g_autoptr(SourceFile) best = NULL;

    for (Place place = 0; place < PLACE_COUNT; place++) {
        g_autoptr(SourceFile) file = look_in(sources, place, recorded);
        if (file == NULL)
            continue;
        if (file->state == SOURCE_CURRENT)
            return g_steal_pointer(&file);

        gboolean is_named = place == PLACE_BY_PREFIX || place == PLACE_IN_FOLDERS;
        if (best == NULL || file->state < best->state || (file->state == best->state && is_named)) {
            g_clear_pointer(&best, source_file_free);
            best = g_steal_pointer(&file);
        }
    }
    if (best != NULL)
        return g_steal_pointer(&best);

    /* As Python's "<string>" and "<frozen os>". */
    if (g_str_has_prefix(recorded, "<") && g_str_has_suffix(recorded, ">"))
        return missing_file(g_strdup(_("This code did not come from a file.")));
    return missing_file(g_strdup(
        _("The file was not found. Say where the sources are with -d, -D or --source-map.")));
}

const SourceFile *sources_read(Sources *sources, const char *recorded)
{
    SourceFile *file = g_hash_table_lookup(sources->files, recorded);
    if (file == NULL) {
        file = find(sources, recorded);
        g_hash_table_insert(sources->files, g_strdup(recorded), file);
    }
    return file;
}

void sources_list_originals(const Sources *sources, const SourceFile *file, GPtrArray *paths)
{
    if (file->path != NULL) {
        g_ptr_array_add(paths, g_strdup(file->path));
    } else if (file->state != SOURCE_MISSING) {
        for (guint i = 0; i < sources->store_paths->len; i++)
            g_ptr_array_add(paths, g_strdup(sources->store_paths->pdata[i]));
    }
}
