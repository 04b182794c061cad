! An OpenMP loop in which the second half of the rows has all the work.
program uneven
  implicit none
  integer, parameter :: rows = 200
  integer :: row, k
  real(8) :: total, used

  total = 0
  used = 0
  do while (used < 0.8)
    !$omp parallel do schedule(static) reduction(+:total) ! The responsible line.
    do row = 1, rows
      do k = 1, merge(200000, 1, row > rows / 2)
        total = total + sqrt(real(k + row, 8))
      end do
    end do
    call cpu_time(used)
  end do
  if (total < 0) print *, total
end program uneven
