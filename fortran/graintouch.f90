!> The contact search for Fortran 2018, over the C interface.
module graintouch
  use, intrinsic :: iso_c_binding
  implicit none
  private

  !> The values of `stat`.
  integer, parameter, public :: graintouch_ok = 0, graintouch_bad_input = 1, &
                                graintouch_out_of_memory = 2, graintouch_failed = 3

  !> The edges are the columns cell(:, 1), cell(:, 2) and cell(:, 3).
  type, public :: graintouch_box
    real(c_double) :: origin(3) = 0
    real(c_double) :: cell(3, 3) = 0
    logical :: periodic(3) = .false.
  end type

  !> Set `threads` and `skin` before the first search. A copy shares its buffers with the original.
  type, public :: graintouch_finder
    integer :: threads = 0
    real(c_double) :: skin = 0
    type(c_ptr), private :: handle = c_null_ptr
  contains
    procedure, private :: find_interleaved, find_separate
    !> Grain pairs(1, k) touches grain pairs(2, k) moved by shifts(:, k) edges. Both count from 1.
    !> Without `stat`, an error stops the program with its message.
    generic :: find => find_interleaved, find_separate
    !> Frees the buffers. The finder can be used again.
    procedure :: destroy
  end type

  type, bind(c) :: c_box
    real(c_double) :: origin(3), cell(3, 3)
    integer(c_int) :: periodic(3)
  end type

  type, bind(c) :: c_contacts
    integer(c_size_t) :: count = 0
    type(c_ptr) :: pairs = c_null_ptr, shifts = c_null_ptr, overlaps = c_null_ptr
  end type

  interface
    integer(c_int) function c_create(threads, skin, finder) bind(c, name="graintouch_finder_create")
      import
      integer(c_int), value :: threads
      real(c_double), value :: skin
      type(c_ptr), intent(out) :: finder
    end function

    subroutine c_destroy(finder) bind(c, name="graintouch_finder_destroy")
      import
      type(c_ptr), value :: finder
    end subroutine

    integer(c_int) function c_find(finder, count, x, y, z, center_stride, radii, radius_stride, &
                                   box, gap, outputs, contacts) &
      bind(c, name="graintouch_find_strided")
      import
      type(c_ptr), value :: finder, x, y, z
      integer(c_size_t), value :: count
      integer(c_ptrdiff_t), value :: center_stride, radius_stride
      real(c_double), intent(in) :: radii(*)
      type(c_box), intent(in) :: box
      real(c_double), value :: gap
      integer(c_int), value :: outputs
      type(c_contacts), intent(out) :: contacts
    end function

    type(c_ptr) function c_last_error() bind(c, name="graintouch_last_error")
      import
    end function

    integer(c_size_t) function c_length(text) bind(c, name="strlen")
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  subroutine find_interleaved(self, centers, radii, pairs, box, gap, shifts, overlaps, sorted, &
                              stat, errmsg)
    class(graintouch_finder), intent(inout) :: self
    real(c_double), contiguous, target, intent(in) :: centers(:, :)
    real(c_double), contiguous, intent(in) :: radii(:)
    integer(c_int32_t), allocatable, intent(inout) :: pairs(:, :)
    type(graintouch_box), optional, intent(in) :: box
    real(c_double), optional, intent(in) :: gap
    integer(c_int32_t), allocatable, optional, intent(inout) :: shifts(:, :)
    real(c_double), allocatable, optional, intent(inout) :: overlaps(:)
    logical, optional, intent(in) :: sorted
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    type(c_ptr) :: axes(3)
    logical :: fits

    fits = all(shape(centers) == [3, size(radii)])
    axes = c_null_ptr
    if (fits .and. size(radii) > 0) then
      axes = [c_loc(centers(1, 1)), c_loc(centers(2, 1)), c_loc(centers(3, 1))]
    end if
    call search(self, fits, axes, 3_c_ptrdiff_t, radii, pairs, box, gap, shifts, overlaps, sorted, &
                stat, errmsg)
  end subroutine

  subroutine find_separate(self, x, y, z, radii, pairs, box, gap, shifts, overlaps, sorted, &
                           stat, errmsg)
    class(graintouch_finder), intent(inout) :: self
    real(c_double), contiguous, target, intent(in) :: x(:), y(:), z(:)
    real(c_double), contiguous, intent(in) :: radii(:)
    integer(c_int32_t), allocatable, intent(inout) :: pairs(:, :)
    type(graintouch_box), optional, intent(in) :: box
    real(c_double), optional, intent(in) :: gap
    integer(c_int32_t), allocatable, optional, intent(inout) :: shifts(:, :)
    real(c_double), allocatable, optional, intent(inout) :: overlaps(:)
    logical, optional, intent(in) :: sorted
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    type(c_ptr) :: axes(3)
    logical :: fits

    fits = all([size(x), size(y), size(z)] == size(radii))
    axes = c_null_ptr
    if (fits .and. size(radii) > 0) axes = [c_loc(x), c_loc(y), c_loc(z)]
    call search(self, fits, axes, 1_c_ptrdiff_t, radii, pairs, box, gap, shifts, overlaps, sorted, &
                stat, errmsg)
  end subroutine

  subroutine search(self, fits, axes, stride, radii, pairs, box, gap, shifts, overlaps, sorted, &
                    stat, errmsg)
    class(graintouch_finder), intent(inout) :: self
    logical, intent(in) :: fits
    type(c_ptr), intent(in) :: axes(3)
    integer(c_ptrdiff_t), intent(in) :: stride
    real(c_double), contiguous, intent(in) :: radii(:)
    integer(c_int32_t), allocatable, intent(inout) :: pairs(:, :)
    type(graintouch_box), optional, intent(in) :: box
    real(c_double), optional, intent(in) :: gap
    integer(c_int32_t), allocatable, optional, intent(inout) :: shifts(:, :)
    real(c_double), allocatable, optional, intent(inout) :: overlaps(:)
    logical, optional, intent(in) :: sorted
    integer, optional, intent(out) :: stat
    character(*), optional, intent(inout) :: errmsg
    type(graintouch_box) :: space
    type(c_contacts) :: found
    real(c_double) :: reach
    real(c_double), pointer, contiguous :: depths(:)
    integer(c_int) :: outputs, status
    character(:), allocatable :: message

    if (present(box)) space = box
    reach = 0
    if (present(gap)) reach = gap
    outputs = merge(1, 0, present(shifts)) + merge(2, 0, present(overlaps))
    if (present(sorted)) outputs = outputs + merge(4, 0, sorted)

    status = merge(graintouch_ok, graintouch_bad_input, fits)
    if (fits .and. .not. c_associated(self%handle)) then
      status = c_create(self%threads, self%skin, self%handle)
    end if
    if (status == graintouch_ok) then
      status = c_find(self%handle, size(radii, kind=c_size_t), axes(1), axes(2), axes(3), stride, &
                      radii, 1_c_ptrdiff_t, &
                      c_box(space%origin, space%cell, merge(1, 0, space%periodic)), reach, &
                      outputs, found)
    end if

    call copy_rows(found%pairs, 2, found%count, 1, pairs)
    if (present(shifts)) call copy_rows(found%shifts, 3, found%count, 0, shifts)
    if (present(overlaps)) then
      if (found%count > 0) then
        call c_f_pointer(found%overlaps, depths, [found%count])
        overlaps = depths
      else
        overlaps = [real(c_double) ::]
      end if
    end if

    if (present(stat)) stat = status
    if (status == graintouch_ok) return
    message = "the centres must be 3 by n, or three arrays of n, for n radii"
    if (fits) message = last_error()
    if (.not. present(stat)) error stop "graintouch: "//message
    if (present(errmsg)) errmsg = message
  end subroutine

  subroutine copy_rows(source, width, count, offset, rows)
    type(c_ptr), intent(in) :: source
    integer, intent(in) :: width, offset
    integer(c_size_t), intent(in) :: count
    integer(c_int32_t), allocatable, intent(inout) :: rows(:, :)
    integer(c_int32_t), pointer, contiguous :: values(:)

    if (allocated(rows)) then
      if (any(lbound(rows) /= 1) .or. size(rows, 1) /= width .or. &
          size(rows, 2, c_size_t) /= count) deallocate (rows)
    end if
    if (.not. allocated(rows)) allocate (rows(width, count))
    if (count == 0) return
    call c_f_pointer(source, values, [width*count])
    call add_offset(values, rows)
  contains
    subroutine add_offset(from, to)
      integer(c_int32_t), intent(in) :: from(width*count)
      integer(c_int32_t), intent(out) :: to(width*count)

      to = from + offset
    end subroutine
  end subroutine

  function last_error() result(message)
    character(:), allocatable :: message
    character(kind=c_char), pointer :: letters(:)

    call c_f_pointer(c_last_error(), letters, [c_length(c_last_error())])
    allocate (character(size(letters)) :: message)
    message = transfer(letters, message)
    if (index(message, "grain ") > 0) message = message//" (grains count from 0 here)"
  end function

  subroutine destroy(self)
    class(graintouch_finder), intent(inout) :: self

    call c_destroy(self%handle)
    self%handle = c_null_ptr
  end subroutine

end module
