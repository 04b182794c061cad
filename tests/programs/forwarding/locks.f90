! Prints 100.
program locks
  use omp_lib
  implicit none
  integer(omp_lock_kind) :: lock
  integer(omp_nest_lock_kind) :: nest_lock
  integer :: i, total

  total = 0
  call omp_init_lock(lock)
  call omp_init_nest_lock(nest_lock)

  !$omp parallel do schedule(static, 1)
  do i = 1, 100
    call omp_set_nest_lock(nest_lock)
    call omp_set_lock(lock)
    if (omp_test_nest_lock(nest_lock) == 2) total = total + 1
    call omp_unset_lock(lock)
    call omp_unset_nest_lock(nest_lock)
    call omp_unset_nest_lock(nest_lock)
  end do

  call omp_destroy_nest_lock(nest_lock)
  call omp_destroy_lock(lock)
  print '(i0)', total
end program
