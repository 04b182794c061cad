/* Reads and changes the addresses that the loader has filled in for a loaded object. */
#pragma once

#include <link.h>
#include <stdbool.h>

typedef struct {
    const char *name;
    bool is_weak;
    void **slot;
} Import;

typedef void (*ImportVisitor)(const struct dl_phdr_info *object, const Import *import, void *data);

/* Each symbol that the object leaves to others, once for each slot that holds its address. */
void imports_for_each(const struct dl_phdr_info *object, ImportVisitor visit, void *data);

typedef enum {
    SLOT_IN_CODE, /* It is left alone. */
    SLOT_WRITABLE,
    SLOT_PROTECTED, /* Since the loader has relocated it. */
} SlotAccess;

SlotAccess imports_slot_access(const struct dl_phdr_info *object, void **slot);
void imports_rebind(void **slot, SlotAccess access, void *address);

bool imports_object_holds(const struct dl_phdr_info *object, uintptr_t address);
