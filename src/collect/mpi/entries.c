/* The MPI functions that libvmon-mpi.so exports.
 *
 * MPIs disagree on whether a handle is an integer or a pointer, but either travels in one word, so
 * these pass words on without looking at them. Every Fortran binding ends in a C function, under
 * its MPI_ or its PMPI_ name. Tracing both names there serves all languages with one set of
 * wrappers, and also works below another PMPI tool. A Fortran entry only notes who called it. */

#include "collect/mpi/loader.h"
#include "collect/mpi/weak_references.h"
#include "collect/runtime/collector.h"
#include "collect/runtime/next_functions.h"

#include <stdatomic.h>

typedef uintptr_t Word;

static THREAD_LOCAL bool is_inside_mpi;
static THREAD_LOCAL uintptr_t fortran_caller;

/* These two are kept out of line, as there are two thousand entries. */
__attribute__((noinline)) static AnyFunction next_function(_Atomic(AnyFunction) *known,
                                                           const char *name, uintptr_t caller)
{
    AnyFunction next = atomic_load_explicit(known, memory_order_relaxed);
    if (next == NULL) {
        next = loader_find_next(name, caller);
        atomic_store_explicit(known, next, memory_order_relaxed);
    }
    return next;
}

/* NULL for a call that is not to be traced, such as one that MPI makes itself. */
__attribute__((noinline)) static AnyFunction begin_entry(CallId call, Entry *entry)
{
    if (is_inside_mpi)
        return NULL;
    if (call == CALL_Init || call == CALL_Init_thread || call == CALL_Session_init) {
        weak_references_correct();
        loader_load_tracer(entry->return_address);
    }
    if (loaded_tracer == NULL)
        return NULL;

    is_inside_mpi = true;
    entry->recorder = loaded_recorder;
    if (fortran_caller != 0)
        entry->return_address = fortran_caller;
    return loaded_tracer->wrappers[call];
}

#define AS_WORD(name) Word name
#define CALLER ((uintptr_t)__builtin_return_address(0))

#define DEFINE_C_ENTRY(function, call, parameters)                                                 \
    EXPORTED int function(EACH(AS_WORD, parameters));                                              \
    int function(EACH(AS_WORD, parameters))                                                        \
    {                                                                                              \
        static _Atomic(AnyFunction) known;                                                         \
        Entry entry = {NULL, next_function(&known, #function, CALLER), CALLER};                    \
        AnyFunction wrapper = begin_entry(call, &entry);                                           \
        if (wrapper == NULL)                                                                       \
            return ((__typeof__(function) *)entry.next)parameters;                                 \
                                                                                                   \
        int result =                                                                               \
            ((int (*)(Entry *, EACH(AS_WORD, parameters)))wrapper)(&entry, BARE parameters);       \
        is_inside_mpi = false;                                                                     \
        return result;                                                                             \
    }

/* Fortran adds the length of each text to the end, and no call has more than two. */
#define DEFINE_FORTRAN_ENTRY(function, parameters)                                                 \
    DEFINE_NOTING_ENTRY(function, parameters, (error, length, other_length))

#define DEFINE_NOTING_ENTRY(function, parameters, extras)                                          \
    EXPORTED void function(EACH(AS_WORD, parameters), EACH(AS_WORD, extras));                      \
    void function(EACH(AS_WORD, parameters), EACH(AS_WORD, extras))                                \
    {                                                                                              \
        static _Atomic(AnyFunction) known;                                                         \
        AnyFunction next = next_function(&known, #function, CALLER);                               \
        fortran_caller = CALLER;                                                                   \
        ((__typeof__(function) *)next)(BARE parameters, BARE extras);                              \
        fortran_caller = 0;                                                                        \
    }

#define DEFINE_ENTRIES(Name, name, parameters, before, after)                                      \
    DEFINE_C_ENTRY(MPI_##Name, CALL_##Name, parameters)                                            \
    DEFINE_C_ENTRY(PMPI_##Name, CALL_##Name, parameters)                                           \
    DEFINE_FORTRAN_ENTRY(mpi_##name##_, parameters)                                                \
    DEFINE_FORTRAN_ENTRY(mpi_##name##_f08_, parameters)                                            \
    DEFINE_FORTRAN_ENTRY(mpi_##name##_f08ts_, parameters)

#define DEFINE_LARGE_ENTRIES(Name, name, parameters, before, after)                                \
    DEFINE_C_ENTRY(MPI_##Name##_c, CALL_##Name##_c, parameters)                                    \
    DEFINE_C_ENTRY(PMPI_##Name##_c, CALL_##Name##_c, parameters)                                   \
    DEFINE_FORTRAN_ENTRY(mpi_##name##_f08_large_, parameters)                                      \
    DEFINE_FORTRAN_ENTRY(mpi_##name##_f08ts_large_, parameters)

/* Open MPI 4 has the persistent collective operations as an extension. */
#define DEFINE_EXTENSION_ENTRIES(Name, name, parameters, before, after)                            \
    DEFINE_C_ENTRY(MPIX_##Name, CALL_##Name, parameters)                                           \
    DEFINE_C_ENTRY(PMPIX_##Name, CALL_##Name, parameters)

ALL_CALLS(DEFINE_ENTRIES)
CALLS_WITH_LARGE_FORMS(DEFINE_LARGE_ENTRIES)
COLLECTIVE_CALLS(PERSISTENT, DEFINE_EXTENSION_ENTRIES, DEFINE_EXTENSION_ENTRIES)

/* The module "mpi" calls these where the memory is a C_PTR. */
DEFINE_FORTRAN_ENTRY(mpi_win_allocate_cptr_, (size, unit, info, comm, buffer, window))
DEFINE_FORTRAN_ENTRY(mpi_win_allocate_shared_cptr_, (size, unit, info, comm, buffer, window))

/* It is not traced. A library that is loaded after MPI has started asks this before all else. */
EXPORTED int MPI_Initialized(int *flag);
int MPI_Initialized(int *flag)
{
    static _Atomic(void *) known;
    weak_references_correct();
    if (known == NULL)
        known = loader_find("MPI_Initialized", CALLER);

    int (*next)(int *) = (int (*)(int *))known;
    if (next != NULL)
        return next(flag);
    *flag = 0;
    return 0;
}
