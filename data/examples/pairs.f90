! The energy of all pairs of charges. Later rows have more pairs, so the threads get uneven shares.
program pairs
  implicit none
  integer, parameter :: count = 50000
  real(8) :: position(count), energy
  integer :: i, j

  position = [(sqrt(real(i, 8)), i = 1, count)]
  energy = 0

  !$omp parallel do reduction(+:energy)
  do i = 2, count
    do j = 1, i - 1
      energy = energy + 1 / (position(i) - position(j))
    end do
  end do
  print *, energy
end program pairs
