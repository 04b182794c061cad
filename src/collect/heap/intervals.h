/* Chooses the interval at which each stream is sampled, for all threads together.
 *
 * Intervals grow while sampling costs too much time; those of small and of large blocks each by
 * themselves. The samples go where they tell most about the live bytes: a stream of temporaries
 * gets a longer interval than one whose blocks stay. */
#pragma once

#include "collect/heap/streams.h"

/* The interval is two to this power. Needs no lock. */
unsigned intervals_bits_of(size_t stream);

/* The rest needs the heap's lock. */

/* A sample stands for so many bytes. */
void intervals_note_allocated(size_t stream, uint64_t bytes);
void intervals_note_live(size_t stream, int64_t change);

/* Threads have used so much more CPU time, a part of which sampling may spend. */
void intervals_earn(uint64_t used_ns);

/* For a sample of that stream. It also chooses the stream's interval anew. */
void intervals_pay(size_t stream, uint64_t spent_ns);

/* In the child of a fork. */
void intervals_forget(void);
