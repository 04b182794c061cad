#include "collect/mpi/handle_map.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 64,
};

bool handle_maps_are_shared;
pthread_mutex_t handle_maps_mutex = PTHREAD_MUTEX_INITIALIZER;

static size_t slot_size(const HandleMap *map)
{
    return sizeof(uint64_t) + map->value_size;
}

/* A slot is its key, and then its value. */
static uint64_t *slot_at(const HandleMap *map, size_t index)
{
    return (uint64_t *)(map->slots + (index & (map->capacity - 1)) * slot_size(map));
}

static size_t home_of(uint64_t key)
{
    return (key * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
}

/* Of the key, or of the gap where it would go. */
static size_t index_of(const HandleMap *map, uint64_t key)
{
    size_t index = home_of(key);
    while (*slot_at(map, index) != key && *slot_at(map, index) != 0)
        index++;
    return index;
}

void *handle_map_find(const HandleMap *map, uint64_t key)
{
    uint64_t *slot = map->count > 0 ? slot_at(map, index_of(map, key)) : NULL;
    return slot != NULL && *slot != 0 ? slot + 1 : NULL;
}

static bool grow(HandleMap *map)
{
    HandleMap larger = *map;
    larger.capacity = map->capacity > 0 ? 2 * map->capacity : FIRST_CAPACITY;
    larger.slots = calloc(larger.capacity, slot_size(map));
    if (larger.slots == NULL)
        return false;

    for (size_t i = 0; i < map->capacity; i++) {
        const uint64_t *slot = slot_at(map, i);
        if (*slot != 0)
            memcpy(slot_at(&larger, index_of(&larger, *slot)), slot, slot_size(map));
    }
    free(map->slots);
    *map = larger;
    return true;
}

void *handle_map_place(HandleMap *map, uint64_t key)
{
    if (key == 0 || (2 * map->count >= map->capacity && !grow(map)))
        return NULL;

    uint64_t *slot = slot_at(map, index_of(map, key));
    map->count += *slot == 0;
    *slot = key;
    return slot + 1;
}

/* Entries that had to go past the gap move back into it, so that every search still finds them. */
void handle_map_remove(HandleMap *map, uint64_t key)
{
    size_t gap = map->count > 0 ? index_of(map, key) : 0;
    if (map->count == 0 || *slot_at(map, gap) == 0)
        return;

    for (size_t next = gap + 1; *slot_at(map, next) != 0; next++) {
        size_t distance_from_home = (next - home_of(*slot_at(map, next))) & (map->capacity - 1);
        if (distance_from_home >= next - gap) {
            memcpy(slot_at(map, gap), slot_at(map, next), slot_size(map));
            gap = next;
        }
    }
    *slot_at(map, gap) = 0;
    map->count--;
}

static void copy_out(const HandleMap *map, uint64_t key, void *value)
{
    const void *known = handle_map_find(map, key);
    if (known != NULL)
        memcpy(value, known, map->value_size);
}

void handle_map_get(const HandleMap *map, uint64_t key, void *value)
{
    handle_maps_lock();
    copy_out(map, key, value);
    handle_maps_unlock();
}

void handle_map_take(HandleMap *map, uint64_t key, void *value)
{
    handle_maps_lock();
    copy_out(map, key, value);
    handle_map_remove(map, key);
    handle_maps_unlock();
}

void handle_map_set(HandleMap *map, uint64_t key, const void *value)
{
    handle_maps_lock();
    void *place = handle_map_place(map, key);
    if (place != NULL)
        memcpy(place, value, map->value_size);
    handle_maps_unlock();
}
