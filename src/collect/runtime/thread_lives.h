/* How long threads have lived lately. A program that starts thousands of brief ones cannot afford
 * for each what a lasting one gets. Signal-safe. */
#pragma once

#include <stdint.h>

void thread_lives_forget(void);

/* On the thread itself. The moment at which it was asked for is in ns since boot, or 0 if that is
 * not known. */
void thread_lives_note_begin(uint64_t created_boot_ns);
uint64_t thread_lives_own_creation(void);
void thread_lives_note_end(void);

/* More CPU time than the next thread is likely to use. */
uint64_t thread_lives_bound_ns(void);
