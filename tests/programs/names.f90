! Fortran routines of each kind of name.

module physics
  implicit none
contains
  subroutine advance(total)
    real(8), intent(inout) :: total
    integer :: i
    do i = 1, 60000000
      total = total * 0.5d0 + 1
    end do
  end subroutine advance
end module physics

subroutine producto(total)
  implicit none
  real(8), intent(inout) :: total
  integer :: i
  do i = 1, 60000000
    total = total * 0.25d0 + 2
  end do
end subroutine producto

program driver
  use physics
  implicit none
  real(8) :: total
  total = command_argument_count()
  call advance(total)
  call producto(total)
  print *, total
end program driver
