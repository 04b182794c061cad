#include "model/id_map.h"

/* Open addressing, with the next free slot on a collision. A large run makes hundreds of millions
 * of look-ups, which took a third of its loading with a GHashTable. */

enum {
    FIRST_CAPACITY_BITS = 2,
};

typedef struct {
    guint64 key;
    guint32 id;
    gboolean is_used;
} Slot;

struct IdMap {
    Slot *slots;
    guint capacity_bits;
    gsize count; /* At most half the capacity. */
};

IdMap *id_map_new(void)
{
    IdMap *map = g_new(IdMap, 1);
    *map = (IdMap){g_new0(Slot, 1 << FIRST_CAPACITY_BITS), FIRST_CAPACITY_BITS};
    return map;
}

void id_map_free(IdMap *map)
{
    g_free(map->slots);
    g_free(map);
}

static gsize capacity_of(const IdMap *map)
{
    return (gsize)1 << map->capacity_bits;
}

IdMap *id_map_copy(const IdMap *map)
{
    IdMap *copy = g_memdup2(map, sizeof *map);
    copy->slots = g_memdup2(map->slots, capacity_of(map) * sizeof(Slot));
    return copy;
}

/* The key's slot, or the free one where it belongs. */
static Slot *find_slot(const IdMap *map, guint64 key)
{
    guint64 hash = (key ^ key >> 29) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    gsize index = hash >> (64 - map->capacity_bits);

    while (map->slots[index].is_used && map->slots[index].key != key)
        index = (index + 1) & (capacity_of(map) - 1);
    return &map->slots[index];
}

guint32 id_map_get(const IdMap *map, guint64 key)
{
    const Slot *slot = find_slot(map, key);
    return slot->is_used ? slot->id : NO_ID;
}

static void grow(IdMap *map)
{
    IdMap larger = {g_new0(Slot, 2 * capacity_of(map)), map->capacity_bits + 1, map->count};

    for (gsize i = 0; i < capacity_of(map); i++) {
        if (map->slots[i].is_used)
            *find_slot(&larger, map->slots[i].key) = map->slots[i];
    }
    g_free(map->slots);
    *map = larger;
}

void id_map_set(IdMap *map, guint64 key, guint32 id)
{
    Slot *slot = find_slot(map, key);
    map->count += !slot->is_used;
    *slot = (Slot){key, id, TRUE};
    if (2 * map->count > capacity_of(map))
        grow(map);
}
