! Calls that take texts, whose lengths Fortran passes out of sight, in each of the three bindings.
program checkpoint
#if defined(F08)
    use mpi_f08
    implicit none
    type(MPI_File) :: file
#elif defined(MODULE)
    use mpi
    implicit none
    integer :: file
#else
    implicit none
    include 'mpif.h'
    integer :: file
#endif
    integer(MPI_OFFSET_KIND) :: position
    integer :: rank(1), error

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank(1), error)
    call MPI_File_open(MPI_COMM_WORLD, 'the checkpoint', MPI_MODE_CREATE + MPI_MODE_WRONLY, &
                       MPI_INFO_NULL, file, error)
    position = 4 * rank(1)
    call MPI_File_set_view(file, position, MPI_INTEGER, MPI_INTEGER, 'native', MPI_INFO_NULL, error)
    if (error /= MPI_SUCCESS) error stop 'the view was refused'
    call MPI_File_write_all(file, rank, 1, MPI_INTEGER, MPI_STATUS_IGNORE, error)
    call MPI_File_close(file, error)
    call MPI_Finalize(error)
end program
