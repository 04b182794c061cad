! Multigrid cycles that allocate their work arrays at every level, and keep some results.
module multigrid
   implicit none
   type snapshot
      real(8), allocatable :: values(:, :)
   end type
contains
   subroutine smooth(u, f)
      real(8), intent(inout) :: u(:, :)
      real(8), intent(in) :: f(:, :)
      integer :: n
      n = size(u, 1)
      u(2:n - 1, 2:n - 1) = (u(:n - 2, 2:n - 1) + u(3:, 2:n - 1) + u(2:n - 1, :n - 2) &
                             + u(2:n - 1, 3:) + f(2:n - 1, 2:n - 1))/4
   end subroutine

   recursive subroutine descend(u, f)
      real(8), intent(inout) :: u(:, :)
      real(8), intent(in) :: f(:, :)
      real(8), allocatable :: coarse_u(:, :), coarse_f(:, :)
      call smooth(u, f)
      if (size(u, 1) < 8) return
      coarse_f = f(::2, ::2)
      allocate (coarse_u, mold=coarse_f)
      coarse_u = 0
      call descend(coarse_u, coarse_f)
      u(::2, ::2) = u(::2, ::2) + coarse_u/8
      call smooth(u, f)
   end subroutine

   subroutine keep(kept, u)
      type(snapshot), intent(out) :: kept
      real(8), intent(in) :: u(:, :)
      kept%values = u
   end subroutine
end module

program solve
   use multigrid
   real(8), allocatable :: u(:, :), f(:, :)
   type(snapshot) :: kept(0:3)
   integer :: step
   allocate (u(1025, 1025), f(1025, 1025))
   u = 0
   call random_number(f)
   do step = 0, 399
      if (mod(step, 100) == 0) call keep(kept(step/100), u)
      call descend(u, f)
   end do
   print *, sum(u)
end program
