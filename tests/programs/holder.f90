! Holds 8 MiB from an allocate statement, and has 4 MiB more for a moment.
module fields
   implicit none
   real(8), allocatable :: pressure(:)
contains
   subroutine allocate_fields()
      allocate (pressure(1024*1024))
      pressure = 1
   end subroutine

   subroutine smooth()
      real(8), allocatable :: work(:)
      allocate (work(512*1024))
      call random_number(work)
      pressure(1) = sum(work)
   end subroutine
end module

program holder
   use fields
   call allocate_fields()
   call smooth()
   print *, pressure(1) > 0
end program
