/* Keeps a value of a fixed size for each of MPI's handles. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Empty if all but `value_size` is zero. */
typedef struct {
    size_t value_size; /* A multiple of eight. */
    size_t capacity;
    size_t count;
    char *slots;
} HandleMap;

/* A value stays where it is until the map next changes. No key is 0. */
void *handle_map_find(const HandleMap *map, uint64_t key);
void handle_map_remove(HandleMap *map, uint64_t key);

/* Returns where the key's value goes, or NULL if memory has run out. */
void *handle_map_place(HandleMap *map, uint64_t key);

/* All maps share one lock, which does nothing unless MPI may be called by several threads at once.
 */
extern bool handle_maps_are_shared;
extern pthread_mutex_t handle_maps_mutex;

static inline void handle_maps_lock(void)
{
    if (handle_maps_are_shared)
        pthread_mutex_lock(&handle_maps_mutex);
}

static inline void handle_maps_unlock(void)
{
    if (handle_maps_are_shared)
        pthread_mutex_unlock(&handle_maps_mutex);
}

/* These copy the value, and take the lock themselves. An absent key leaves `value` as it is. */
void handle_map_get(const HandleMap *map, uint64_t key, void *value);
void handle_map_take(HandleMap *map, uint64_t key, void *value);
void handle_map_set(HandleMap *map, uint64_t key, const void *value);

#define HANDLE_KEY(handle) ((uint64_t)(uintptr_t)(handle))
