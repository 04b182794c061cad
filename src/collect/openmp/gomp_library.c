#include "collect/openmp/gomp_library.h"

#include "collect/runtime/modules.h"
#include "collect/runtime/next_functions.h"
#include "collect/runtime/slot_pool.h"

#include <errno.h>

/* The runtime that one program or library uses. */
typedef struct {
    Slot slot;
    _Atomic uintptr_t user;
    _Atomic uint32_t generation; /* 0 until it is filled. */
    Gomp gomp;
} Binding;

static SlotPool bindings = {.block_size = sizeof(Binding)};
static _Atomic(const Gomp *) everyones;
static _Atomic(const Gomp *) latest;

static bool is_ours(const void *function)
{
    LoadedObject collector;
    return loaded_object_at((uintptr_t)is_ours, &collector) &&
           (uintptr_t)function >= collector.start && (uintptr_t)function < collector.end;
}

static bool fill(Gomp *gomp, void *library)
{
    static const char *const names[] = {
#define NAME(name) #name,
        GOMP_FUNCTIONS(NAME)
#undef NAME
    };
    bool has_any = false;

    for (size_t i = 0; i < GOMP_FUNCTION_COUNT; i++) {
        void *function = dlsym(library, names[i]);
        gomp->functions[i] = is_ours(function) ? NULL : function;
        has_any |= gomp->functions[i] != NULL;
    }
    gomp->has_tool_interface = dlsym(library, "__kmpc_fork_call") != NULL;
    return has_any;
}

static bool fill_from_file(Gomp *gomp, const char *name, int flags)
{
    void *library = dlopen(name, RTLD_LAZY | flags);
    bool is_filled = library != NULL && fill(gomp, library);
    if (library != NULL && flags == RTLD_NOLOAD)
        next_functions()->dlclose(library);
    return is_filled;
}

/* A binding from before a dlclose is filled anew, with what is nearly always the same. */
static Binding *binding_of(uintptr_t user)
{
    for (Slot *slot = slot_pool_first(&bindings); slot != NULL; slot = slot->next) {
        if (((Binding *)slot)->user == user)
            return (Binding *)slot;
    }

    Binding *binding = (Binding *)slot_pool_take(&bindings);
    if (binding != NULL)
        binding->user = user;
    return binding;
}

static const Gomp *bind_runtime(Binding *binding, const LoadedObject *user)
{
    Gomp found = {0};
    bool is_global = fill(&found, RTLD_NEXT);
    bool is_own =
        !is_global && user->name[0] != '\0' && fill_from_file(&found, user->name, RTLD_NOLOAD);

    /* A tail call hides its caller. And a linker that has found every name in libvmon.so may have
     * left libgomp out. */
    if (!is_global && !is_own && latest != NULL)
        found = *latest;
    else if (!is_global && !is_own)
        fill_from_file(&found, "libgomp.so.1", RTLD_LOCAL);
    dlerror();

    binding->gomp = found;
    binding->generation = modules_generation();
    latest = &binding->gomp;
    if (is_global)
        everyones = &binding->gomp;
    return &binding->gomp;
}

const Gomp *gomp_library_for(const void *caller)
{
    static const Gomp none;
    if (everyones != NULL)
        return everyones;

    LoadedObject user;
    if (!loaded_object_at((uintptr_t)caller, &user))
        user = (LoadedObject){.start = 1, .name = ""};

    Binding *binding = binding_of(user.start);
    if (binding == NULL)
        return &none;
    if (binding->generation == modules_generation())
        return &binding->gomp;

    int saved_errno = errno;
    const Gomp *gomp = bind_runtime(binding, &user);
    errno = saved_errno;
    return gomp;
}
