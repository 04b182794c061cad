#include "model/id_map.h"

/* An IdMap is a GHashTable whose pointers are the numbers themselves, so entries cost no
 * allocation. Ids are stored plus one, which turns a missing entry into NO_ID. */
G_STATIC_ASSERT(sizeof(gpointer) == sizeof(guint64));

static guint hash_all_bits(gconstpointer key)
{
    return (GPOINTER_TO_SIZE(key) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15)) >> 32;
}

IdMap *id_map_new(void)
{
    return (IdMap *)g_hash_table_new(hash_all_bits, NULL);
}

void id_map_free(IdMap *map)
{
    g_hash_table_unref((GHashTable *)map);
}

guint32 id_map_get(const IdMap *map, guint64 key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup((GHashTable *)map, GSIZE_TO_POINTER(key))) - 1;
}

void id_map_set(IdMap *map, guint64 key, guint32 id)
{
    g_hash_table_insert((GHashTable *)map, GSIZE_TO_POINTER(key), GUINT_TO_POINTER(id + 1));
}
