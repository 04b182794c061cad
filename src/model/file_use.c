#include "model/file_use.h"

GHashTable *file_uses_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

static void add_traffic(FileTraffic *sum, const FileTraffic *part)
{
    sum->bytes += part->bytes;
    sum->calls += part->calls;
    sum->seconds += part->seconds;
}

void file_use_add(FileUse *sum, const FileUse *part)
{
    sum->access |= part->access;
    sum->largest_size = MAX(sum->largest_size, part->largest_size);
    add_traffic(&sum->reading, &part->reading);
    add_traffic(&sum->writing, &part->writing);
}

void file_uses_add(GHashTable *uses, const FileUse *use)
{
    FileUse *known = g_hash_table_lookup(uses, use->path);
    if (known != NULL)
        file_use_add(known, use);
    else
        g_hash_table_insert(uses, (gpointer)use->path, g_memdup2(use, sizeof *use));
}

const char *file_access_name(FileAccess access)
{
    gboolean reads = access & FILE_ACCESS_READ;

    if (access & FILE_ACCESS_APPEND)
        return reads ? "ra" : "a";
    if (access & FILE_ACCESS_WRITE)
        return reads ? "rw" : "w";
    return reads ? "r" : "";
}
