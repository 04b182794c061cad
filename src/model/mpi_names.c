#include "model/mpi_names.h"

#define WORD_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

static gboolean has_any_prefix(const char *text, const char *const *prefixes)
{
    for (; *prefixes != NULL; prefixes++) {
        if (g_str_has_prefix(text, *prefixes))
            return TRUE;
    }
    return FALSE;
}

gboolean mpi_is_library(const char *file_name)
{
    /* clang-format off */
    static const char *const prefixes[] = {
        /* Every MPI. Python's wheels append a hash to the name. */
        "libmpi.", "libmpi-", "libmpi_abi", "libpmix",
        /* Open MPI, with its bindings and plugins. */
        "libmpi_mpifh", "libmpi_usempi", "libmpi_cxx", "libmpi_java", "libmpi_ibm", "libopen-pal",
        "libopen-rte", "libprrte", "libmca_common_", "mca_", "pmix_mca_",
        /* MPICH and Intel MPI. */
        "libmpich", "libmpifort", "libmpicxx", "libmpi_ilp64", "libmpi_shm_heap",
        /* Cray's MPICH, which has a library for each compiler. */
        "libmpi_cray", "libmpi_gnu", "libmpi_intel", "libmpi_nvidia", "libmpi_aocc", "libmpi_amd",
        "libmpi_gtl",
        NULL,
    };
    /* clang-format on */
    return has_any_prefix(file_name, prefixes);
}

gboolean mpi_is_transport(const char *file_name)
{
    static const char *const prefixes[] = {
        "libucp.",    "libuct",     "libucs",  "libucm.",  "libucc",   "libhcoll",
        "libfabric.", "libpsm2.",   "libpsm_", "libcxi.",  "libxpmem", "libibverbs",
        "libmlx5",    "librdmacm.", "libpmi.", "libpmi2.", NULL,
    };
    gboolean is_libfabric_provider = strstr(file_name, "-fi.so") != NULL;
    return is_libfabric_provider || has_any_prefix(file_name, prefixes);
}

static gboolean remove_suffix(char *text, const char *suffix)
{
    if (!g_str_has_suffix(text, suffix))
        return FALSE;
    text[strlen(text) - strlen(suffix)] = '\0';
    return TRUE;
}

/* The name in lower case, without its prefix and what Fortran's bindings append. Or NULL. */
static char *operation_of(const char *routine)
{
    static const char *const prefixes[] = {"mpi_", "pmpi_", "mpix_", "pmpix_", NULL};
    static const char *const suffixes[] = {"_", "_", "_cptr", "_large", "_f08ts", "_f08"};

    /* What follows the name of a C++ function or a Fortran module. */
    gsize length = strspn(routine, WORD_CHARACTERS);
    if (routine[length] != '\0' && strchr("(<:", routine[length]) != NULL)
        return NULL;

    g_autofree char *name = g_ascii_strdown(routine, (gssize)length);
    gboolean is_open_mpi_binding = g_str_has_prefix(name, "ompi_") && remove_suffix(name, "_f");
    if (!is_open_mpi_binding && !has_any_prefix(name, prefixes))
        return NULL;

    char *operation = g_strdup(strchr(name, '_') + 1);
    for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++)
        remove_suffix(operation, suffixes[i]);
    return operation;
}

char *mpi_call_name(const char *routine)
{
    /* Open MPI's call jumps there, and leaves no frame of its own. */
    if (strcmp(routine, "ompi_mpi_finalize") == 0)
        return g_strdup("MPI_Finalize");

    g_autofree char *operation = operation_of(routine);
    if (operation == NULL || *operation == '\0')
        return NULL;

    gboolean is_extension = g_ascii_tolower(strchr(routine, '_')[-1]) == 'x';
    operation[0] = g_ascii_toupper(operation[0]);
    return g_strconcat(is_extension ? "MPIX_" : "MPI_", operation, NULL);
}

/* The calls that can take time, less the letters and words that make their other forms. */
static gboolean is_standard_operation(char *operation)
{
    /* clang-format off */
    static const char *const operations[] = {
        "init", "init_thread", "finalize", "abort",
        "send", "bsend", "rsend", "ssend", "recv", "mrecv", "sendrecv", "sendrecv_replace", "probe",
        "mprobe", "start", "startall", "pack", "unpack", "type_commit",
        "wait", "waitall", "waitany", "waitsome", "test", "testall", "testany", "testsome",
        "barrier", "bcast", "gather", "gatherv", "scatter", "scatterv", "allgather", "allgatherv",
        "alltoall", "alltoallv", "alltoallw", "reduce", "allreduce", "reduce_scatter",
        "reduce_scatter_block", "scan", "exscan",
        "neighbor_allgather", "neighbor_allgatherv", "neighbor_alltoall", "neighbor_alltoallv",
        "neighbor_alltoallw",
        "comm_dup", "comm_create", "comm_split", "comm_split_type", "comm_free", "cart_create",
        "put", "get", "accumulate", "get_accumulate", "fetch_and_op", "compare_and_swap",
        "win_create", "win_allocate", "win_allocate_shared", "win_free", "win_fence", "win_start",
        "win_complete", "win_post", "win_wait", "win_lock", "win_lock_all", "win_unlock",
        "win_unlock_all", "win_flush", "win_flush_all", "win_flush_local", "win_sync",
        "file_open", "file_close", "file_sync", "file_set_view", "file_read", "file_read_all",
        "file_read_at", "file_read_at_all", "file_write", "file_write_all", "file_write_at",
        "file_write_at_all",
        NULL,
    };
    /* clang-format on */

    remove_suffix(operation, "_c");
    remove_suffix(operation, "_init");
    return g_strv_contains(operations, operation) ||
           (operation[0] == 'i' && g_strv_contains(operations, operation + 1));
}

gboolean mpi_owns_routine(const char *routine, const char *source_file)
{
    static const char *const internals[] = {
        "PMPI_", "pmpi_", "MPIR_", "MPID_", "MPIDI_", "ompi_", MPI_LIBRARY_ROUTINE, NULL,
    };
    if (has_any_prefix(routine, internals))
        return TRUE;

    /* C is free to have an mpi_init of its own, and that comes with its source. */
    gboolean may_be_fortran_binding = g_str_has_prefix(routine, "mpi_") && source_file == NULL;
    if (!g_str_has_prefix(routine, "MPI_") && !may_be_fortran_binding)
        return FALSE;

    g_autofree char *operation = operation_of(routine);
    return operation != NULL && is_standard_operation(operation);
}
