/* Prints which of some functions its MPI has, as programs find out that run with several. It is
 * also built as a plugin; the program's arguments are two of those, to load before and after
 * MPI_Init. */

#include <dlfcn.h>
#include <stdio.h>

int MPI_Init(int *argc, char ***argv);
int MPI_Finalize(void);
int MPI_Initialized(int *flag);
void print_from_plugin(void);

__attribute__((weak)) void MPI_Barrier(void);
__attribute__((weak)) void MPI_Send_c(void);
__attribute__((weak)) void MPIX_Barrier_init(void);

static void print_functions(void)
{
    printf("%d%d%d ", MPI_Barrier != NULL, MPI_Send_c != NULL, MPIX_Barrier_init != NULL);
}

void print_from_plugin(void)
{
    int has_started = 0;
    MPI_Initialized(&has_started);
    print_functions();
}

static void run_plugin(const char *path)
{
    ((void (*)(void))dlsym(dlopen(path, RTLD_NOW), "print_from_plugin"))();
}

int main(int argc, char **argv)
{
    print_functions();
    run_plugin(argv[1]);
    MPI_Init(&argc, &argv);
    run_plugin(argv[2]);
    return MPI_Finalize();
}
