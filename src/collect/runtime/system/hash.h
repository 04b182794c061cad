/* The hash behind the collector's small tables. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* 2^64 divided by the golden ratio: it spreads neighbouring keys far apart. */
#define HASH_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    uint64_t mixed = (hash ^ value) * HASH_MULTIPLIER;
    return mixed ^ (mixed >> 32);
}

static inline uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; *text != '\0'; text++)
        hash = hash_mix(hash, (uint8_t)*text);
    return hash;
}

static inline size_t hash_to_bits(uint64_t key, unsigned bits)
{
    return (key * HASH_MULTIPLIER) >> (64 - bits);
}
