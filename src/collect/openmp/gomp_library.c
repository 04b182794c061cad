#include "collect/openmp/gomp_library.h"

#include "collect/openmp/gomp_scope.h"
#include "collect/runtime/modules/modules.h"
#include "collect/runtime/next_functions.h"
#include "collect/runtime/system/slot_pool.h"

#include <errno.h>
#include <stdio.h>

enum {
    MISSING_SYMBOL_STATUS = 127, /* The loader's. */
};

/* The functions that one library's calls go to or, without a user, everyone's. */
typedef struct {
    Gomp gomp;
    bool is_borrowed;
    uintptr_t user_start;
    uintptr_t user_end; /* 0 without a user. */
} Binding;

/* A binding does not change while its generation is other than 0. */
typedef struct {
    Slot slot;
    _Atomic uint32_t generation; /* Of the modules, when the places were last known to be right. */
    Binding binding;
    CodeAddress user_place;
    CodeAddress places[GOMP_FUNCTION_COUNT];
} KeptBinding;

static SlotPool kept_bindings = {.block_size = sizeof(KeptBinding)};

static CodeAddress place_of(uintptr_t address)
{
    return address != 0 ? modules_locate_address(address) : 0;
}

static bool is_still_at(CodeAddress place, uintptr_t address)
{
    return address == 0 ||
           (code_address_module(place) != CAPTURE_MODULE_NONE && place_of(address) == place);
}

static bool is_still_loaded(const KeptBinding *kept)
{
    for (size_t i = 0; i < GOMP_FUNCTION_COUNT; i++) {
        if (!is_still_at(kept->places[i], (uintptr_t)kept->binding.gomp.functions[i]))
            return false;
    }
    return is_still_at(kept->user_place, kept->binding.user_start);
}

/* A binding outlasts a dlclose that leaves its libraries be, as the loader's own do. Returns its
 * generation, or 0 if it holds no more. */
static uint32_t bring_up_to_date(KeptBinding *kept)
{
    uint32_t known = kept->generation;
    uint32_t current = modules_generation();
    if (known == 0 || known == current)
        return known;

    uint32_t verdict = is_still_loaded(kept) ? current : 0;
    if (!atomic_compare_exchange_strong(&kept->generation, &known, verdict))
        return known;
    if (verdict == 0)
        slot_release(&kept->slot);
    return verdict;
}

static GompTarget target_in(const Binding *binding, GompFunction number)
{
    const Gomp *gomp = &binding->gomp;
    return (GompTarget){gomp->functions[number], gomp->thread_number, gomp->has_tool_interface,
                        binding->is_borrowed};
}

static bool serves(const Binding *binding, GompFunction number, uintptr_t caller)
{
    return binding->gomp.functions[number] != NULL &&
           (binding->user_end == 0 ||
            (caller >= binding->user_start && caller < binding->user_end));
}

/* Reads again if another thread has changed the binding meanwhile. */
static bool read_binding(KeptBinding *kept, GompFunction number, uintptr_t caller,
                         GompTarget *target)
{
    for (;;) {
        uint32_t generation = bring_up_to_date(kept);
        if (generation == 0 || !serves(&kept->binding, number, caller))
            return false;

        GompTarget found = target_in(&kept->binding, number);
        atomic_thread_fence(memory_order_acquire);
        if (kept->generation == generation) {
            *target = found;
            return true;
        }
    }
}

bool gomp_library_recall(GompFunction number, const void *caller, GompTarget *target)
{
    for (Slot *slot = slot_pool_first(&kept_bindings); slot != NULL; slot = slot->next) {
        if (read_binding((KeptBinding *)slot, number, (uintptr_t)caller, target))
            return true;
    }
    return false;
}

/* Without memory, the loader is asked each time. */
static void keep(const Binding *binding, uint32_t generation)
{
    KeptBinding *kept = (KeptBinding *)slot_pool_take(&kept_bindings);
    if (kept == NULL)
        return;

    kept->binding = *binding;
    kept->user_place = place_of(binding->user_start);
    for (size_t i = 0; i < GOMP_FUNCTION_COUNT; i++)
        kept->places[i] = place_of((uintptr_t)binding->gomp.functions[i]);
    kept->generation = generation;
}

/* A runtime that the program starts with comes first for every library, and so no thread need ever
 * wait for the loader. */
__attribute__((constructor)) static void bind_everyone(void)
{
    int saved_errno = errno;
    if (gomp_scope_has_global_runtime()) {
        Binding binding = {0};
        gomp_scope_add_global(&binding.gomp);
        keep(&binding, modules_generation());
    }
    dlerror();
    errno = saved_errno;
}

static void bind_caller(Binding *binding, GompFunction wanted, uintptr_t caller)
{
    LoadedObject user;
    if (!loaded_object_at(caller, &user))
        user = (LoadedObject){.start = caller, .end = caller + 1, .name = ""};
    binding->user_start = user.start;
    binding->user_end = user.end;

    Gomp *gomp = &binding->gomp;
    gomp_scope_add_superseded(gomp, wanted, user.name);
    gomp_scope_add_global(gomp);
    gomp_scope_add_library(gomp, user.name);

    /* The caller was linked without a runtime, or a tail call hides it. */
    binding->is_borrowed = gomp->functions[wanted] == NULL;
    if (binding->is_borrowed)
        gomp_scope_add_nearest(gomp, wanted, user.name);
    if (gomp->functions[wanted] == NULL)
        gomp_scope_add_default(gomp);
}

GompTarget gomp_library_find(GompFunction number, const void *caller)
{
    int saved_errno = errno;
    uint32_t generation = modules_generation();
    Binding binding = {0};
    bind_caller(&binding, number, (uintptr_t)caller);
    dlerror();

    if (binding.gomp.functions[number] == NULL) {
        dprintf(STDERR_FILENO,
                "vmon: the program calls %s, but has loaded no OpenMP runtime that has it\n",
                gomp_function_name(number));
        _exit(MISSING_SYMBOL_STATUS);
    }

    /* A whole team may have come here at once. */
    GompTarget target;
    if (!gomp_library_recall(number, caller, &target)) {
        keep(&binding, generation);
        target = target_in(&binding, number);
    }
    errno = saved_errno;
    return target;
}
