/* Where to look for source files that are no longer where the compiler saw them. */
#pragma once

#include <glib.h>

/* The arrays hold paths, in the order in which they are tried. */
typedef struct {
    GPtrArray *old_prefixes; /* Each is replaced by the new prefix at the same index. */
    GPtrArray *new_prefixes;
    GPtrArray *folders;
    GPtrArray *trees;          /* Folders that are searched with all below them. */
    GHashTable *files_by_name; /* What the trees hold; made when first needed. */
} SourceSearch;

SourceSearch *source_search_new(void);
SourceSearch *source_search_copy(const SourceSearch *search);
void source_search_free(SourceSearch *search);

void source_search_add_prefix(SourceSearch *search, const char *old_prefix, const char *new_prefix);
void source_search_add_folder(SourceSearch *search, const char *folder);
void source_search_add_tree(SourceSearch *search, const char *folder);

/* Each of these takes a path as the model has it, and gives that of a regular file, or NULL. */
char *source_search_in_place(const char *recorded);
char *source_search_by_prefix(const SourceSearch *search, const char *recorded);

/* Of several namesakes, the one whose path ends most like the recorded one. If two are as alike
 * and their contents differ, it gives neither, and sets `*doubt` to a sentence that names them. */
char *source_search_in_folders(SourceSearch *search, const char *recorded, char **doubt);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceSearch, source_search_free)
