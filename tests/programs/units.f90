! Writes 60,000 bytes of text and 80,000 of numbers through Fortran units, and reads the numbers back.

program units
  implicit none
  real(8) :: numbers(10000)
  integer :: i

  open (10, file='text.txt', status='replace')
  do i = 1, 10000
    write (10, '(i5)') i
  end do

  numbers = 1
  open (11, file='numbers.dat', access='stream', status='replace')
  write (11) numbers
  close (11)
  open (11, file='numbers.dat', access='stream', action='read')
  read (11) numbers
end program units
