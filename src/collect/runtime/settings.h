/* The collector's settings, read once from the environment. */
#pragma once

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t run_id; /* 0 when the library was preloaded by hand. */
    int32_t rank;
    uint32_t rank_count;
    char folder[PATH_MAX]; /* Absolute, since the program may change directory. */
} Settings;

void settings_read(void);
const Settings *settings(void);

/* Copies the variable, since the program may change it. Empty if it is unset or too long. */
void settings_read_text(const char *variable, char *text, size_t capacity);

/* For a collector's own settings. A bad value gets a warning and the fallback. */
uint64_t settings_read_number(const char *variable, uint64_t lowest, uint64_t fallback);
