/* The routines that a just-in-time compiler has announced, by address. The writer thread adds them;
 * finding one is signal-safe and lock-free. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    GENERATED_NAME_SIZE = 1024,
};

typedef struct {
    uintptr_t start;
    size_t size;
    const char *name;
    bool is_from_object_file; /* And so a function that is called in the usual way. */
} GeneratedRoutine;

/* The name is copied. The routine hides any earlier one at its addresses. */
void generated_routines_add(const GeneratedRoutine *routine);
size_t generated_routines_count(void);

/* NULL if none holds the address. */
const GeneratedRoutine *generated_routines_find(uintptr_t address);

/* As the above, for the unwinder: it also tells the listener that generated code is running. */
const GeneratedRoutine *generated_routines_meet(uintptr_t address);
void generated_routines_listen(void (*on_meeting)(bool is_known));
