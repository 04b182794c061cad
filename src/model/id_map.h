/* Maps 64-bit keys to the small ids by which the model's tables refer to each other. */
#pragma once

#include <glib.h>

#define NO_ID G_MAXUINT32

typedef struct IdMap IdMap;

IdMap *id_map_new(void);
IdMap *id_map_copy(const IdMap *map);
void id_map_free(IdMap *map);

/* NO_ID if the key is absent. */
guint32 id_map_get(const IdMap *map, guint64 key);
void id_map_set(IdMap *map, guint64 key, guint32 id);

static inline guint64 id_pair(guint32 first, guint32 second)
{
    return (guint64)first << 32 | second;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(IdMap, id_map_free)
