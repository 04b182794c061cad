#include "model/source_search.h"

#include "model/text.h"

#include <fts.h>
#include <glib/gi18n.h>

SourceSearch *source_search_new(void)
{
    SourceSearch *search = g_new0(SourceSearch, 1);
    search->old_prefixes = g_ptr_array_new_with_free_func(g_free);
    search->new_prefixes = g_ptr_array_new_with_free_func(g_free);
    search->folders = g_ptr_array_new_with_free_func(g_free);
    search->trees = g_ptr_array_new_with_free_func(g_free);
    return search;
}

SourceSearch *source_search_copy(const SourceSearch *search)
{
    SourceSearch *copy = source_search_new();
    for (guint i = 0; i < search->old_prefixes->len; i++)
        source_search_add_prefix(copy, search->old_prefixes->pdata[i],
                                 search->new_prefixes->pdata[i]);
    for (guint i = 0; i < search->folders->len; i++)
        source_search_add_folder(copy, search->folders->pdata[i]);
    for (guint i = 0; i < search->trees->len; i++)
        source_search_add_tree(copy, search->trees->pdata[i]);
    return copy;
}

void source_search_free(SourceSearch *search)
{
    g_ptr_array_unref(search->old_prefixes);
    g_ptr_array_unref(search->new_prefixes);
    g_ptr_array_unref(search->folders);
    g_ptr_array_unref(search->trees);
    g_clear_pointer(&search->files_by_name, g_hash_table_unref);
    g_free(search);
}

void source_search_add_prefix(SourceSearch *search, const char *old_prefix, const char *new_prefix)
{
    char *prefix = text_make_printable(old_prefix);
    for (gsize length = strlen(prefix); length > 0 && prefix[length - 1] == '/'; length--)
        prefix[length - 1] = '\0';

    g_ptr_array_add(search->old_prefixes, prefix);
    g_ptr_array_add(search->new_prefixes, g_strdup(new_prefix));
}

void source_search_add_folder(SourceSearch *search, const char *folder)
{
    g_ptr_array_add(search->folders, g_strdup(folder));
}

void source_search_add_tree(SourceSearch *search, const char *folder)
{
    g_ptr_array_add(search->trees, g_strdup(folder));
    g_clear_pointer(&search->files_by_name, g_hash_table_unref);
}

/* The model's paths are printable, which a name with a control character or in another encoding has
 * not survived. */
static char *entry_shown_as(const char *folder, const char *shown)
{
    g_autofree char *as_shown = g_build_filename(folder, shown, NULL);
    gboolean may_differ =
        strstr(shown, TEXT_REPLACEMENT_CHARACTER) != NULL ||
        (strchr(shown, ' ') != NULL && !g_file_test(as_shown, G_FILE_TEST_EXISTS));
    g_autoptr(GDir) entries = may_differ ? g_dir_open(folder, 0, NULL) : NULL;

    for (const char *name = NULL; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
        g_autofree char *printable = text_make_printable(name);
        if (strcmp(printable, shown) == 0)
            return g_build_filename(folder, name, NULL);
    }
    return g_steal_pointer(&as_shown);
}

static char *find_below(const char *folder, const char *shown_path)
{
    g_auto(GStrv) names = g_strsplit(shown_path, "/", -1);
    g_autofree char *path = g_strdup(folder);

    for (char **name = names; *name != NULL; name++) {
        g_autofree char *parent = g_steal_pointer(&path);
        path = entry_shown_as(parent, *name);
    }
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

char *source_search_in_place(const char *recorded)
{
    return find_below(g_path_is_absolute(recorded) ? "/" : ".", recorded);
}

char *source_search_by_prefix(const SourceSearch *search, const char *recorded)
{
    for (guint i = 0; i < search->old_prefixes->len; i++) {
        const char *prefix = search->old_prefixes->pdata[i];
        if (!g_str_has_prefix(recorded, prefix) || recorded[strlen(prefix)] != '/')
            continue;

        char *path = find_below(search->new_prefixes->pdata[i], recorded + strlen(prefix));
        if (path != NULL)
            return path;
    }
    return NULL;
}

/* For /a/b/c.c it tries FOLDER/a/b/c.c, then FOLDER/b/c.c, then FOLDER/c.c. */
static char *find_by_ending(const GPtrArray *folders, const char *recorded)
{
    for (const char *ending = recorded; ending != NULL; ending = strchr(ending + 1, '/')) {
        for (guint i = 0; i < folders->len; i++) {
            char *path = find_below(folders->pdata[i], ending);
            if (path != NULL)
                return path;
        }
    }
    return NULL;
}

static int compare_entries(const FTSENT **first, const FTSENT **second)
{
    return strcmp((*first)->fts_name, (*second)->fts_name);
}

static void index_file(GHashTable *files_by_name, const FTSENT *entry)
{
    g_autofree char *name = text_make_printable(entry->fts_name);
    GPtrArray *paths = g_hash_table_lookup(files_by_name, name);
    if (paths == NULL) {
        paths = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_insert(files_by_name, g_steal_pointer(&name), paths);
    }
    g_ptr_array_add(paths, g_strdup(entry->fts_path));
}

static void index_tree(GHashTable *files_by_name, char *folder)
{
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
                         compare_entries);
    if (walk == NULL)
        return;

    for (FTSENT *entry = NULL; (entry = fts_read(walk)) != NULL;) {
        if (entry->fts_info == FTS_D && entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F || entry->fts_info == FTS_SL)
            index_file(files_by_name, entry);
    }
    fts_close(walk);
}

static const GPtrArray *namesakes_in_trees(SourceSearch *search, const char *recorded)
{
    if (search->files_by_name == NULL) {
        search->files_by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                      (GDestroyNotify)g_ptr_array_unref);
        for (guint i = 0; i < search->trees->len; i++)
            index_tree(search->files_by_name, search->trees->pdata[i]);
    }
    return g_hash_table_lookup(search->files_by_name, text_base_name(recorded));
}

static guint count_shared_last_names(const char *path, const char *recorded)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *shown = text_make_printable(absolute);
    g_auto(GStrv) first = g_strsplit(shown, "/", -1);
    g_auto(GStrv) second = g_strsplit(recorded, "/", -1);
    guint i = g_strv_length(first);
    guint j = g_strv_length(second);
    guint count = 0;

    while (i > 0 && j > 0 && strcmp(first[--i], second[--j]) == 0)
        count++;
    return count;
}

static gboolean have_same_contents(const char *first_path, const char *second_path)
{
    g_autoptr(GMappedFile) first = g_mapped_file_new(first_path, FALSE, NULL);
    g_autoptr(GMappedFile) second = g_mapped_file_new(second_path, FALSE, NULL);
    if (first == NULL || second == NULL)
        return FALSE;

    g_autoptr(GBytes) first_bytes = g_mapped_file_get_bytes(first);
    g_autoptr(GBytes) second_bytes = g_mapped_file_get_bytes(second);
    return g_bytes_equal(first_bytes, second_bytes);
}

static char *find_in_trees(SourceSearch *search, const char *recorded, char **doubt)
{
    const GPtrArray *paths = namesakes_in_trees(search, recorded);
    const char *best = NULL;
    const char *rival = NULL;
    guint best_likeness = 0;

    for (guint i = 0; paths != NULL && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;

        guint likeness = count_shared_last_names(path, recorded);
        if (best == NULL || likeness > best_likeness) {
            best = path;
            best_likeness = likeness;
            rival = NULL;
        } else if (likeness == best_likeness && !have_same_contents(best, path)) {
            rival = path;
        }
    }
    if (rival == NULL)
        return g_strdup(best);

    g_autofree char *text = g_strdup_printf(
        _("It could be %s or %s. Name the right one's folder with -d."), best, rival);
    *doubt = text_make_printable(text);
    return NULL;
}

char *source_search_in_folders(SourceSearch *search, const char *recorded, char **doubt)
{
    if (*recorded == '\0')
        return NULL;

    char *path = find_by_ending(search->folders, recorded);
    return path != NULL ? path : find_in_trees(search, recorded, doubt);
}
