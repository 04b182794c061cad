! The "ring" of exchanges.c, in each of the three Fortran bindings.
program ring
#if defined(F08)
    use mpi_f08
    implicit none
    type(MPI_Request) :: requests(2)
#elif defined(MODULE)
    use mpi
    implicit none
    integer :: requests(2)
#else
    implicit none
    include 'mpif.h'
    integer :: requests(2)
#endif
    integer, parameter :: laps = 5, items = 100
    integer :: rank, ranks, next, previous, lap, error
    double precision :: outgoing(items), incoming(items)

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
    next = mod(rank + 1, ranks)
    previous = mod(rank + ranks - 1, ranks)
    outgoing = rank

    do lap = 1, laps
        if (rank == 0) call MPI_Send(outgoing, items, MPI_DOUBLE_PRECISION, next, 1, MPI_COMM_WORLD, error)
        call MPI_Recv(incoming, items, MPI_DOUBLE_PRECISION, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &
                      MPI_STATUS_IGNORE, error)
        if (rank /= 0) call MPI_Send(outgoing, items, MPI_DOUBLE_PRECISION, next, 1, MPI_COMM_WORLD, error)

        call MPI_Irecv(incoming, items, MPI_DOUBLE_PRECISION, previous, 2, MPI_COMM_WORLD, requests(1), error)
        call MPI_Isend(outgoing, lap, MPI_DOUBLE_PRECISION, next, 2, MPI_COMM_WORLD, requests(2), error)
        call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
        if (incoming(1) /= previous) error stop 'a message was changed'
    end do

    call MPI_Barrier(MPI_COMM_WORLD, error)
    call MPI_Finalize(error)
end program
