/* The MPI functions that libvmon-mpi.so exports.
 *
 * MPIs disagree on whether a handle is an integer or a pointer, but either travels in one word, so
 * these pass words on without looking at them. Every Fortran binding ends in a C function, under
 * its MPI_ or its PMPI_ name. Tracing both names there serves all languages with one set of
 * wrappers, and also works below another PMPI tool. A Fortran entry only notes who called it. */

#include "collect/mpi/loader.h"
#include "collect/runtime/collector.h"
#include "collect/runtime/next_functions.h"

#include <stdatomic.h>

typedef uintptr_t Word;

static THREAD_LOCAL bool is_inside_mpi;
static THREAD_LOCAL uintptr_t fortran_caller;

static AnyFunction next_function(_Atomic(AnyFunction) *known, const char *name, uintptr_t caller)
{
    AnyFunction next = atomic_load_explicit(known, memory_order_relaxed);
    if (next == NULL) {
        next = loader_find_next(name, caller);
        atomic_store_explicit(known, next, memory_order_relaxed);
    }
    return next;
}

/* NULL for a call that is not to be traced, such as one that MPI makes itself. */
static AnyFunction begin_entry(CallId call, Entry *entry)
{
    if (is_inside_mpi)
        return NULL;
    if (call == CALL_Init || call == CALL_Init_thread)
        loader_load_tracer(entry->return_address);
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

#define DEFINE_FORTRAN_ENTRY(function, parameters)                                                 \
    EXPORTED void function(EACH(AS_WORD, parameters), Word error);                                 \
    void function(EACH(AS_WORD, parameters), Word error)                                           \
    {                                                                                              \
        static _Atomic(AnyFunction) known;                                                         \
        fortran_caller = CALLER;                                                                   \
        ((__typeof__(function) *)next_function(&known, #function, CALLER))(BARE parameters,        \
                                                                           error);                 \
        fortran_caller = 0;                                                                        \
    }

#define DEFINE_ENTRIES(Name, name, parameters, before, after)                                      \
    DEFINE_C_ENTRY(MPI_##Name, CALL_##Name, parameters)                                            \
    DEFINE_C_ENTRY(PMPI_##Name, CALL_##Name, parameters)                                           \
    DEFINE_FORTRAN_ENTRY(mpi_##name##_, parameters)                                                \
    DEFINE_FORTRAN_ENTRY(mpi_##name##_f08_, parameters)                                            \
    DEFINE_FORTRAN_ENTRY(mpi_##name##_f08ts_, parameters)

ALL_CALLS(DEFINE_ENTRIES)
