! Forces between all pairs of particles. The argument is about the seconds that one core takes.
program particles
  implicit none
  integer, parameter :: count = 4000, steps_per_second = 16
  real(8) :: position(3, count), force(3, count)
  character(16) :: argument
  integer :: seconds, step

  call get_command_argument(1, argument)
  read (argument, *) seconds
  call random_number(position)

  do step = 1, seconds * steps_per_second
    call find_forces()
    position = position + 1d-9 * force
  end do
  print *, sum(position)

contains

  subroutine find_forces()
    real(8) :: distance(3)
    integer :: i, j

    !$omp parallel do private(distance, j)
    do i = 1, count
      force(:, i) = 0
      do j = 1, count
        distance = position(:, j) - position(:, i)
        force(:, i) = force(:, i) + distance / (sum(distance**2) + 1d-3)
      end do
    end do
  end subroutine find_forces

end program particles
