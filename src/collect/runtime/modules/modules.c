#include "collect/runtime/modules/modules.h"

#include "collect/runtime/system/hash.h"
#include "collect/runtime/system/kernel.h"
#include "format/run_layout.h"

#include <stdatomic.h>
#include <string.h>

enum {
    NAME_STORAGE_SIZE = 512 * 1024,
};

typedef struct {
    LoadedObject object; /* Points into our own storage. */
    uint8_t build_id[CAPTURE_MAX_BUILD_ID];
} Module;

/* A slot is reserved by `used`, filled, and then published by its fingerprint. Two threads may
 * both add the same file; readers merge such twins. */
static LARGE_VARIABLE Module modules[MODULES_CAPACITY];
static LARGE_VARIABLE _Atomic uint64_t fingerprints[MODULES_CAPACITY];
static atomic_uint used = CAPTURE_FIRST_MODULE;

static LARGE_VARIABLE char names[NAME_STORAGE_SIZE];
static atomic_size_t names_used;

atomic_uint modules_current_generation = 1;

static atomic_int unloads;
static atomic_int pinning_pid; /* A child that has a copy of the pin has no writer thread yet. */

/* Leaves the address out: a plugin that is loaded a million times is still one module. */
static uint64_t fingerprint_of(const LoadedObject *object)
{
    uint64_t hash = hash_text(object->end - object->start, object->name);
    for (size_t i = 0; i < object->build_id_size; i++)
        hash = hash_mix(hash, object->build_id[i]);
    return hash | 1;
}

static uint32_t find(uint64_t fingerprint)
{
    uint32_t count = atomic_load(&used);
    for (uint32_t id = CAPTURE_FIRST_MODULE; id < count && id < MODULES_CAPACITY; id++) {
        if (atomic_load(&fingerprints[id]) == fingerprint)
            return id;
    }
    return CAPTURE_MODULE_NONE;
}

static uint32_t add(const LoadedObject *object, uint64_t fingerprint)
{
    if (atomic_load(&used) >= MODULES_CAPACITY)
        return CAPTURE_MODULE_NONE;

    size_t name_size = strlen(object->name) + 1;
    size_t name_start = atomic_fetch_add(&names_used, name_size);
    uint32_t id = atomic_fetch_add(&used, 1);
    if (id >= MODULES_CAPACITY || name_start + name_size > sizeof names)
        return CAPTURE_MODULE_NONE;

    Module *module = &modules[id];
    module->object = *object;
    module->object.name = memcpy(names + name_start, object->name, name_size);
    module->object.build_id = module->build_id;
    if (object->build_id_size > sizeof module->build_id)
        module->object.build_id_size = 0;
    else if (object->build_id_size > 0)
        memcpy(module->build_id, object->build_id, object->build_id_size);

    atomic_store(&fingerprints[id], fingerprint);
    return id;
}

CodeAddress modules_locate(const LoadedObject *object, uintptr_t address)
{
    uint64_t fingerprint = fingerprint_of(object);
    uint32_t id = find(fingerprint);
    if (id == CAPTURE_MODULE_NONE)
        id = add(object, fingerprint);
    return code_address_make(id, id == CAPTURE_MODULE_NONE ? address : address - object->bias);
}

CodeAddress modules_locate_address(uintptr_t address)
{
    LoadedObject object;
    return loaded_object_at(address, &object) ? modules_locate(&object, address)
                                              : code_address_make(CAPTURE_MODULE_NONE, address);
}

static bool holds(const LoadedObject *object, uintptr_t address)
{
    return address >= object->start && address < object->end;
}

/* The MPI tracer is in libraries of its own. */
static bool is_named_as_ours(const LoadedObject *object)
{
    const char *slash = strrchr(object->name, '/');
    return slash != NULL &&
           strncmp(slash + 1, RUN_COLLECTOR_STEM "-", sizeof RUN_COLLECTOR_STEM) == 0;
}

static uint32_t flags_of(const LoadedObject *object)
{
    if (object->name[0] == '\0')
        return CAPTURE_MODULE_IS_PROGRAM;
    if (holds(object, (uintptr_t)modules) || is_named_as_ours(object))
        return CAPTURE_MODULE_IS_COLLECTOR;
    if (strncmp(object->name, "linux-vdso", strlen("linux-vdso")) == 0)
        return CAPTURE_MODULE_IS_VDSO;
    return 0;
}

void modules_describe(uint32_t id, CaptureModule *module)
{
    const LoadedObject *object = &modules[id].object;
    *module = (CaptureModule){
        .id = id,
        .flags = flags_of(object),
        .start = object->start,
        .end = object->end,
        .bias = object->bias,
        .path = object->name,
        .build_id = object->build_id,
        .build_id_size = object->build_id_size,
    };
}

void modules_note_unload(void)
{
    atomic_fetch_add(&modules_current_generation, 2);
}

void modules_begin_unload(void)
{
    atomic_fetch_add(&unloads, 1);
    for (int pid; (pid = atomic_load(&pinning_pid)) != 0 && pid == kernel_pid();)
        kernel_wait(&pinning_pid, pid, NANOSECONDS_PER_SECOND);
    modules_note_unload();
}

void modules_end_unload(void)
{
    modules_note_unload();
    atomic_fetch_sub(&unloads, 1);
}

void modules_forget_unloads(void)
{
    atomic_store(&unloads, 0);
}

bool modules_pin(void)
{
    atomic_store(&pinning_pid, kernel_pid());
    if (atomic_load(&unloads) <= 0)
        return true;
    modules_unpin();
    return false;
}

void modules_unpin(void)
{
    atomic_store(&pinning_pid, 0);
    if (atomic_load(&unloads) > 0)
        kernel_wake(&pinning_pid);
}
