/* The life of a recording: it follows the process through threads, fork, exec and exit. */
#pragma once

#include <stdbool.h>

/* Harmless after the first call. Another library's constructor can start threads before ours has
 * run, so the wrappers call it too. */
void runtime_start(void);

/* False in the child of a vfork, which shares our memory but must leave the recording alone. */
bool runtime_is_recording(void);

/* On a new thread. Its end is noticed however it comes. */
void runtime_begin_thread(void);

/* For a collector that gives a thread its state later, perhaps after its end was noticed once. */
void runtime_await_thread_end(void);

/* These are signal-safe, and keep errno. A true result must be followed by runtime_resume(). */
bool runtime_pause(void);
bool runtime_pause_for_exec(const char *program);
void runtime_resume(void);
void runtime_finish(int exit_status);
