#include "collect/openmp/gomp_scope.h"

#include "collect/openmp/imports.h"
#include "collect/runtime/modules/loaded_object.h"
#include "collect/runtime/next_functions.h"

#include <limits.h>
#include <link.h>
#include <string.h>

/* clang-format off */
static const struct {
    const char *name;
    const char *version; /* NULL where any will do. */
} symbols[GOMP_FUNCTION_COUNT] = {
#define PLAIN(name) {#name, NULL},
#define OF_GOMP(name) {#name, GOMP_LOCK_VERSION},
#define OF_LLVM(name) {#name, LLVM_VERSION},
    GOMP_FUNCTIONS(PLAIN)
    GOMP_VERSIONED_FUNCTIONS(OF_GOMP)
    LLVM_FUNCTIONS(OF_LLVM)
};
/* clang-format on */

const char *gomp_function_name(GompFunction number)
{
    return symbols[number].name;
}

static bool is_ours(const void *function)
{
    LoadedObject collector;
    return loaded_object_at((uintptr_t)is_ours, &collector) &&
           (uintptr_t)function >= collector.start && (uintptr_t)function < collector.end;
}

static void *look_up(void *scope, GompFunction number)
{
    static const char *const versions[] = {"OMP_1.0", GOMP_LOCK_VERSION, LLVM_VERSION, NULL};
    const char *name = symbols[number].name;
    const char *version = symbols[number].version;

    void *function = version != NULL ? next_function_of_version(scope, name, version, versions)
                                     : dlsym(scope, name);
    return function != NULL && is_ours(function) ? NULL : function;
}

static void *open_if_loaded(const char *name)
{
    return name[0] != '\0' ? dlopen(name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

static bool describe_runtime(Gomp *gomp, void *scope)
{
    gomp->thread_number = dlsym(scope, "omp_get_thread_num");
    gomp->has_tool_interface = dlsym(scope, "__kmpc_fork_call") != NULL;
    return gomp->thread_number != NULL;
}

/* A stub, or a second runtime, may come earlier in the scope than the library that forks. If that
 * library is only another tool, the scope has to do. */
static void describe_forker(Gomp *gomp, void *scope)
{
    LoadedObject forker;
    void *library = loaded_object_at((uintptr_t)gomp->functions[NUMBER_OF_GOMP_parallel], &forker)
                        ? open_if_loaded(forker.name)
                        : NULL;

    if (library == NULL || !describe_runtime(gomp, library))
        describe_runtime(gomp, scope);
    if (library != NULL)
        next_functions()->dlclose(library);
}

static void add_scope(Gomp *gomp, void *scope)
{
    for (GompFunction number = 0; number < GOMP_FUNCTION_COUNT; number++) {
        if (gomp->functions[number] == NULL)
            gomp->functions[number] = look_up(scope, number);
    }
    if (gomp->thread_number == NULL && gomp->functions[NUMBER_OF_GOMP_parallel] != NULL)
        describe_forker(gomp, scope);
}

bool gomp_scope_has_global_runtime(void)
{
    return look_up(RTLD_NEXT, NUMBER_OF_GOMP_parallel_end) != NULL;
}

void gomp_scope_add_global(Gomp *gomp)
{
    add_scope(gomp, RTLD_NEXT);
}

void gomp_scope_add_library(Gomp *gomp, const char *name)
{
    void *library = open_if_loaded(name);
    if (library == NULL)
        return;

    add_scope(gomp, library);
    next_functions()->dlclose(library);
}

void gomp_scope_add_default(Gomp *gomp)
{
    void *library = dlopen("libgomp.so.1", RTLD_LAZY);
    if (library != NULL)
        add_scope(gomp, library);
}

static bool add_if_it_has(Gomp *gomp, GompFunction wanted, const char *name)
{
    void *library = open_if_loaded(name);
    if (library == NULL)
        return false;

    if (look_up(library, wanted) != NULL)
        add_scope(gomp, library);
    next_functions()->dlclose(library);
    return gomp->functions[wanted] != NULL;
}

typedef struct {
    Gomp *gomp;
    GompFunction wanted;
    const char *user;
} ImportSearch;

static bool is_of_openmp(const char *name)
{
    static const char *const prefixes[] = {"GOMP_", "omp_", "__kmpc_"};

    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    }
    return false;
}

static bool add_if_superseded(const char *name, const void *function, void *data)
{
    const ImportSearch *search = data;
    LoadedObject bound;
    if (!is_of_openmp(name) || is_ours(function) ||
        !loaded_object_at((uintptr_t)function, &bound) || strcmp(bound.name, search->user) == 0)
        return false;

    uintptr_t global = (uintptr_t)dlsym(RTLD_NEXT, name);
    return global != 0 && (global < bound.start || global >= bound.end) &&
           add_if_it_has(search->gomp, search->wanted, bound.name);
}

void gomp_scope_add_superseded(Gomp *gomp, GompFunction wanted, const char *name)
{
    void *library = open_if_loaded(name);
    if (library == NULL)
        return;

    imports_visit(library, add_if_superseded, &(ImportSearch){gomp, wanted, name});
    next_functions()->dlclose(library);
}

/* An object by its place in the order of loading. The loader must not be called while it walks its
 * list, so each step is a walk of its own. */
typedef struct {
    size_t position;
    size_t passed;
    char name[PATH_MAX];
} ListedObject;

static int stop_at_name(struct dl_phdr_info *object, size_t size, void *data)
{
    ListedObject *listed = data;
    if (strcmp(object->dlpi_name, listed->name) == 0)
        return 1;
    listed->position++;
    return 0;
}

static int stop_at_position(struct dl_phdr_info *object, size_t size, void *data)
{
    ListedObject *listed = data;
    if (listed->passed++ < listed->position)
        return 0;
    strncpy(listed->name, object->dlpi_name, sizeof listed->name - 1);
    return 1;
}

static bool go_to(ListedObject *listed, size_t position)
{
    listed->position = position;
    listed->passed = 0;
    return dl_iterate_phdr(stop_at_position, listed) != 0;
}

/* Backwards first: a library also sees what the plugin that brought it needs. */
void gomp_scope_add_nearest(Gomp *gomp, GompFunction wanted, const char *name)
{
    ListedObject listed = {0};
    strncpy(listed.name, name, sizeof listed.name - 1);
    dl_iterate_phdr(stop_at_name, &listed);
    size_t own_position = listed.position;

    for (size_t position = own_position; position-- > 0;) {
        if (go_to(&listed, position) && add_if_it_has(gomp, wanted, listed.name))
            return;
    }
    for (size_t position = own_position + 1; go_to(&listed, position); position++) {
        if (add_if_it_has(gomp, wanted, listed.name))
            return;
    }
}
