! Works 3:1. BY_HAND has it control the collector; MPI_BINDING, a module's name, makes it parallel.
module work
  implicit none
contains
  subroutine spin(seconds)
    real, intent(in) :: seconds
    real :: start, now
    integer :: turn
    integer, volatile :: sink

    call cpu_time(start)
    now = start
    do while (now - start < seconds)
      do turn = 1, 200000
        sink = turn
      end do
      call cpu_time(now)
    end do
  end subroutine

  subroutine heavy()
    call spin(0.6)
  end subroutine

  subroutine light()
    call spin(0.2)
  end subroutine

  subroutine unwanted()
#if defined(BY_HAND) || defined(MPI_BINDING)
    call spin(0.1)
#endif
  end subroutine
end module

program linked
  use work
#ifdef BY_HAND
  use vmon
#endif
#ifdef MPI_BINDING
  use MPI_BINDING
#endif
  implicit none
  integer :: error = 0, rank
  character(len=20) :: name = 'solve'

  call unwanted()
#ifdef MPI_BINDING
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
#endif
#ifdef BY_HAND
  call vmon_begin()
  call vmon_block_begin(name)
#endif
  call heavy()
#ifdef BY_HAND
  call vmon_block_end('solve')
  call vmon_pause()
  call unwanted()
  call vmon_resume()
#endif
  call light()
#ifdef BY_HAND
  call vmon_done_task(7)
#endif
#ifdef MPI_BINDING
  call MPI_Finalize(error)
#endif
  call unwanted()
  if (error /= 0) stop 1
end program
