/* Carries words from one thread, also from its signal handler, to the writer thread. Lock-free. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    RING_WORDS = 16 * 1024,
};

/* All zeros is an empty ring. */
typedef struct {
    _Atomic uint64_t published;
    _Atomic uint64_t consumed;
    uint64_t written;
    uint64_t words[RING_WORDS];
} Ring;

/* For the producer. What is written stays hidden until it is published. Sizes are in bytes, and
 * multiples of a word. */
size_t ring_room(const Ring *ring);
void ring_write(Ring *ring, const void *bytes, size_t size);
void ring_publish(Ring *ring);

/* For the consumer. */
size_t ring_waiting(const Ring *ring);
void ring_read(Ring *ring, void *bytes, size_t size);

/* Only while nobody else uses the ring. */
void ring_clear(Ring *ring);
