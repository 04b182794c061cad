#include "collect/stack/ring.h"

#include <string.h>

#define WORD_SIZE sizeof(uint64_t)

size_t ring_room(const Ring *ring)
{
    uint64_t consumed = atomic_load_explicit(&ring->consumed, memory_order_acquire);
    return (RING_WORDS - (ring->written - consumed)) * WORD_SIZE;
}

void ring_write(Ring *ring, const void *bytes, size_t size)
{
    for (size_t offset = 0; offset < size; offset += WORD_SIZE)
        memcpy(&ring->words[ring->written++ % RING_WORDS], (const char *)bytes + offset, WORD_SIZE);
}

void ring_publish(Ring *ring)
{
    atomic_store_explicit(&ring->published, ring->written, memory_order_release);
}

size_t ring_waiting(const Ring *ring)
{
    uint64_t published = atomic_load_explicit(&ring->published, memory_order_acquire);
    return (published - atomic_load_explicit(&ring->consumed, memory_order_relaxed)) * WORD_SIZE;
}

void ring_read(Ring *ring, void *bytes, size_t size)
{
    uint64_t next = atomic_load_explicit(&ring->consumed, memory_order_relaxed);
    for (size_t offset = 0; offset < size; offset += WORD_SIZE)
        memcpy((char *)bytes + offset, &ring->words[next++ % RING_WORDS], WORD_SIZE);
    atomic_store_explicit(&ring->consumed, next, memory_order_release);
}

void ring_clear(Ring *ring)
{
    ring->written = 0;
    atomic_store(&ring->published, 0);
    atomic_store(&ring->consumed, 0);
}
