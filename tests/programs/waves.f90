module tides
  implicit none
contains
  subroutine rise(level)
    real, intent(inout) :: level
    level = level + 1
  end subroutine rise
end module tides

subroutine ebb(level)
  real, intent(inout) :: level
  level = level - 1
end subroutine ebb

program waves
  use tides
  real :: level = 0
  call rise(level)
  call ebb(level)
  call from_c(level)
  call report()
contains
  subroutine report()
    print *, level
  end subroutine report
end program waves
