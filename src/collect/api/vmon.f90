! The interface of VProf's collector; vmon.h describes each routine. Compile this file with the
! program, since a .mod file suits only the compiler that made it. Link with -lvmon.
module vmon
  implicit none

  interface
    subroutine vmon_begin()
    end subroutine

    subroutine vmon_done()
    end subroutine

    subroutine vmon_done_task(rank)
      integer, intent(in) :: rank
    end subroutine

    subroutine vmon_pause()
    end subroutine

    subroutine vmon_resume()
    end subroutine

    subroutine vmon_block_begin(name)
      character(*), intent(in) :: name
    end subroutine

    subroutine vmon_block_end(name)
      character(*), intent(in) :: name
    end subroutine
  end interface
end module
