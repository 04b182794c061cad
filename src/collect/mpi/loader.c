#include "collect/mpi/loader.h"

#include "format/rank.h"
#include "format/run_layout.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* An MPI is known by a symbol that its binary interface has to have. */
static const struct {
    const char *symbol;
    const char *tracer;
    const char *title;
} families[] = {
    {"ompi_mpi_comm_world", RUN_COLLECTOR_STEM "-openmpi.so", "Open MPI"},
    {"MPIR_Dup_fn", RUN_COLLECTOR_STEM "-mpich.so", "MPICH"},
};

const Tracer *loaded_tracer;
const MessageRecorder *loaded_recorder;

static const char *file_holding(const void *address)
{
    Dl_info found;
    return dladdr(address, &found) != 0 && found.dli_fname != NULL ? found.dli_fname : "";
}

bool loader_is_own(const void *function)
{
    return strcmp(file_holding(function), file_holding(families)) == 0;
}

/* An MPI that came with a plugin, as it does in Python, is visible only from that plugin. */
static void *find_from_plugin(const char *name, uintptr_t caller)
{
    void *plugin = dlopen(file_holding((void *)caller), RTLD_LAZY | RTLD_NOLOAD);
    if (plugin == NULL)
        return NULL;

    void *next = dlsym(plugin, name);
    dlclose(plugin);
    return loader_is_own(next) ? NULL : next;
}

/* The entries remember the function, so its library must stay loaded. */
void *loader_find(const char *name, uintptr_t caller)
{
    void *next = dlsym(RTLD_NEXT, name);
    if (next == NULL)
        next = find_from_plugin(name, caller);
    if (next != NULL)
        dlopen(file_holding(next), RTLD_LAZY | RTLD_NOLOAD);
    return next;
}

static int fail(void)
{
    return 1;
}

AnyFunction loader_find_next(const char *name, uintptr_t caller)
{
    void *next = loader_find(name, caller);
    if (next != NULL)
        return (AnyFunction)next;

    dprintf(STDERR_FILENO, "vmon: the program calls %s, but has loaded no MPI that has it\n", name);
    return (AnyFunction)fail;
}

/* Every rank has the same to say, and one is enough. */
static void explain(const char *library, const char *problem, const char *detail)
{
    if (rank_from_environment() <= 0)
        dprintf(STDERR_FILENO,
                "vmon: messages are not traced, because the program's MPI (%s) %s%s; the program "
                "is not affected\n",
                library, problem, detail);
}

static void load(const char *library, const char *tracer, const char *title)
{
    const char *own_path = file_holding(families);
    const char *slash = strrchr(own_path, '/');
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", slash != NULL ? (int)(slash + 1 - own_path) : 0, own_path,
             tracer);
    if (access(path, F_OK) != 0) {
        explain(library, "needs a VProf that was built against ", title);
        return;
    }

    /* The tracer names no library of its own, which could bring in a second MPI. */
    dlopen(library, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
    void *handle = dlopen(path, RTLD_NOW);
    if (handle == NULL)
        explain(library, "does not fit the tracer: ", dlerror());
    else
        loaded_tracer = dlsym(handle, TRACER_SYMBOL);
}

void loader_load_tracer(uintptr_t caller)
{
    static bool has_tried;
    if (has_tried)
        return;
    has_tried = true;

    loaded_recorder = dlsym(RTLD_DEFAULT, MESSAGE_RECORDER_SYMBOL);
    void *start = loader_find("PMPI_Init", caller);
    const char *library = file_holding(start != NULL ? start : loader_find("MPI_Init", caller));
    void *mpi = start != NULL ? dlopen(library, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (loaded_recorder == NULL) {
        explain(library, "runs without ", RUN_COLLECTOR_LIBRARY);
        return;
    }

    for (size_t i = 0; mpi != NULL && i < sizeof families / sizeof *families; i++) {
        if (dlsym(mpi, families[i].symbol) != NULL) {
            load(library, families[i].tracer, families[i].title);
            return;
        }
    }
    explain(library, "is neither Open MPI nor of the MPICH family", "");
}
