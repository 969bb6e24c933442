! A parallel region in a routine that is inlined into the main program.
program unseen
  implicit none
  external leaf
  integer :: i
  call kernel()
contains
  subroutine kernel()
    !$omp parallel do
    do i = 1, 100
      call leaf()
    end do
  end subroutine
end program

subroutine leaf()
  integer, volatile, save :: sink = 0
  sink = sink + 1
end subroutine
