! The triangular loop of producto.c, for two threads.
module rows
  use iso_c_binding
  implicit none

  type, bind(c) :: timespec
    integer(c_long) :: seconds, nanoseconds
  end type

  interface
    integer(c_int) function clock_gettime(clock, time) bind(c)
      import
      integer(c_int), value :: clock
      type(timespec) :: time
    end function
  end interface
contains
  double precision function thread_seconds()
    integer(c_int), parameter :: thread_clock = 3
    type(timespec) :: now
    if (clock_gettime(thread_clock, now) /= 0) stop 1
    thread_seconds = now%seconds + now%nanoseconds * 1d-9
  end function

  subroutine work_on_row(seconds)
    double precision, intent(in) :: seconds
    double precision :: until
    integer, volatile :: sink
    integer :: turn

    until = thread_seconds() + seconds
    do while (thread_seconds() < until)
      do turn = 1, 20000
        sink = turn
      end do
    end do
  end subroutine
end module

subroutine producto()
  use rows
  integer :: row
  !$omp parallel do schedule(runtime) ! The pragma.
  do row = 0, 99
    call work_on_row(0.8d0 * (2 * row + 1) / 10000)
  end do
end subroutine

program triangle
  use rows
  call work_on_row(0.1d0)
  call producto()
  call work_on_row(0.1d0)
end program
