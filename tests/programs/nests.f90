! The tests know these loop nests by their lines.
subroutine sweep(west, east, south, north, ways, a, b, c, d)
  implicit none
  integer :: west, east, south, north, ways(6), j, k, up, from
  real(8), dimension(west-2:east+2, south-2:north+2) :: a, b
  real(8), dimension(west-2:east+3, south-2:north+3) :: c, d
  real(8) :: slope
  !$omp parallel
  !$omp do
  do k = south, north
    !$omp simd
    do j = west, east
      a(j, k) = b(j, k)
    end do
  end do
  !$omp do
  do k = south, north + 1
    !$omp simd
    do j = west, east + 1
      c(j, k) = d(j, k)
    end do
  end do
  if (ways(1) == 1) then
    !$omp do
    do k = south - ways(6), north + ways(6)
      do j = 1, ways(6)
        d(1 - j, k) = d(j, k)
      end do
    end do
  end if
  if (ways(2) == 1) then
    !$omp do
    do j = west - ways(6), east + ways(6)
      do k = 1, ways(6)
        b(j, north + k) = b(j, north + 1 - k)
      end do
    end do
  end if
  !$omp do private(up, from, slope)
  do k = south - 1, north + 1
    do j = west, east + 1
      if (c(j, k) < 0) then
        up = k + 2
        from = k + 1
      else
        up = k - 1
        from = k
      end if
      slope = d(j, from) - d(j, up)
      if (slope > 0) slope = min(slope / a(j, from), b(j, up))
      c(j, k) = c(j, k) * slope
    end do
  end do
  !$omp end parallel
end subroutine

program nests
end program
