program example
  use, intrinsic :: iso_fortran_env, only: real64
  use graintouch
  implicit none

  real(real64) :: centers(3, 3) = 0, radii(3) = [1.0, 0.75, 0.5]
  type(graintouch_box) :: box
  type(graintouch_finder) :: finder
  integer, allocatable :: pairs(:, :), shifts(:, :)
  real(real64), allocatable :: overlaps(:)
  character(200) :: message
  integer :: k, stat

  centers(1, :) = [0.5, 2.0, 9.25]
  box%cell(1, 1) = 10
  box%periodic(1) = .true.

  call finder%find(centers, radii, pairs, box, shifts=shifts, overlaps=overlaps, sorted=.true.)
  do k = 1, size(pairs, 2)
    print '(i0, " touches ", i0, ", shift ", i0, ", overlap ", f4.2)', &
      pairs(:, k), shifts(1, k), overlaps(k)
  end do

  call finder%find(centers(1, :), centers(2, :), centers(3, :), radii, pairs, gap=6.5_real64)
  print '("pairs within a gap, from separate arrays: ", i0)', size(pairs, 2)

  call finder%find(centers, -radii, pairs, stat=stat, errmsg=message)
  if (stat /= graintouch_ok) print '("refused: ", a)', trim(message)

  call finder%destroy()
end program
