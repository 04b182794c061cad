/* vmonauto_pmpi.o: measures from MPI_Init to MPI_Finalize, into vmon.out.RANK.
 *
 * It is built without mpi.h, so that one object serves Open MPI and all that share MPICH's binary
 * interface. It passes each call on to whatever comes next, so other MPI tools still see it. */

#include "collect/api/vmon.h"

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

enum {
    MPI_SUCCESS = 0,
    MPICH_COMM_WORLD = 0x44000000,
};

extern char ompi_mpi_comm_world __attribute__((weak));

int PMPI_Init(int *count, char ***arguments);
int PMPI_Init_thread(int *count, char ***arguments, int required, int *provided);
int PMPI_Finalize(void);
int PMPI_Comm_rank(uintptr_t communicator, int *rank);

int MPI_Init(int *count, char ***arguments);
int MPI_Init_thread(int *count, char ***arguments, int required, int *provided);
int MPI_Finalize(void);

static void finish(void)
{
    uintptr_t world =
        &ompi_mpi_comm_world != NULL ? (uintptr_t)&ompi_mpi_comm_world : MPICH_COMM_WORLD;
    int rank = -1;
    PMPI_Comm_rank(world, &rank);
    vmon_done_task(rank);
}

static int begin_after(int result)
{
    if (result == MPI_SUCCESS)
        vmon_begin();
    return result;
}

int MPI_Init(int *count, char ***arguments)
{
    __typeof__(MPI_Init) *next = NEXT(MPI_Init);
    return begin_after((next != NULL ? next : PMPI_Init)(count, arguments));
}

int MPI_Init_thread(int *count, char ***arguments, int required, int *provided)
{
    __typeof__(MPI_Init_thread) *next = NEXT(MPI_Init_thread);
    return begin_after(
        (next != NULL ? next : PMPI_Init_thread)(count, arguments, required, provided));
}

int MPI_Finalize(void)
{
    __typeof__(MPI_Finalize) *next = NEXT(MPI_Finalize);
    finish();
    return (next != NULL ? next : PMPI_Finalize)();
}

/* With mpi_f08 the error argument is optional. */
static void report(int *error, int result)
{
    if (error != NULL)
        *error = result;
}

/* Open MPI's Fortran bindings do not go through the C functions. In a static link nothing comes
 * next, and the C functions do the work. */
#define FORTRAN_BINDING(ending)                                                                    \
    void mpi_init##ending(int *error);                                                             \
    void mpi_init_thread##ending(const int *required, int *provided, int *error);                  \
    void mpi_finalize##ending(int *error);                                                         \
                                                                                                   \
    void mpi_init##ending(int *error)                                                              \
    {                                                                                              \
        __typeof__(mpi_init##ending) *next = NEXT(mpi_init##ending);                               \
        if (next != NULL)                                                                          \
            next(error);                                                                           \
        else                                                                                       \
            report(error, PMPI_Init(NULL, NULL));                                                  \
        vmon_begin();                                                                              \
    }                                                                                              \
                                                                                                   \
    void mpi_init_thread##ending(const int *required, int *provided, int *error)                   \
    {                                                                                              \
        __typeof__(mpi_init_thread##ending) *next = NEXT(mpi_init_thread##ending);                 \
        if (next != NULL)                                                                          \
            next(required, provided, error);                                                       \
        else                                                                                       \
            report(error, PMPI_Init_thread(NULL, NULL, *required, provided));                      \
        vmon_begin();                                                                              \
    }                                                                                              \
                                                                                                   \
    void mpi_finalize##ending(int *error)                                                          \
    {                                                                                              \
        __typeof__(mpi_finalize##ending) *next = NEXT(mpi_finalize##ending);                       \
        finish();                                                                                  \
        if (next != NULL)                                                                          \
            next(error);                                                                           \
        else                                                                                       \
            report(error, PMPI_Finalize());                                                        \
    }

FORTRAN_BINDING(_)
FORTRAN_BINDING(_f08_)
