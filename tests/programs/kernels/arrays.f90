! Loops and whole-array statements, on arrays of explicit and of assumed shape.
module arrays
    use iso_c_binding
    implicit none

    ! Calls go through these, so that the shapes stay unknown to the compiler.
    procedure(add_by_rows), pointer :: by_rows => add_by_rows
    procedure(add_by_columns), pointer :: by_columns => add_by_columns

contains

    subroutine axpy(n, a, b, c) bind(c)
        integer(c_int), value :: n
        real(c_double) :: a(n), b(n), c(n)
        integer :: i
        do i = 1, n ! hot
            a(i) = c(i) + 3*b(i)
        end do
    end subroutine

    subroutine whole_arrays(n, a, b, c) bind(c)
        integer(c_int), value :: n
        real(c_double) :: a(n), b(n), c(n)
        a = b*c + 1 ! hot
    end subroutine

    subroutine norm(n, a, b, c) bind(c)
        integer(c_int), value :: n
        real(c_double) :: a(n), b(n), c(n), total
        integer :: i
        total = 0
        do i = 1, n ! hot
            total = total + b(i)**2
        end do
        a(1) = total
    end subroutine

    subroutine norm_with_directive(n, a, b, c) bind(c)
        integer(c_int), value :: n
        real(c_double) :: a(n), b(n), c(n), total
        integer :: i
        total = 0
        !$omp simd reduction(+:total)
        do i = 1, n ! hot
            total = total + b(i)**2
        end do
        a(1) = total
    end subroutine

    subroutine ratios(n, a, b, c) bind(c)
        integer(c_int), value :: n
        real(c_double) :: a(n), b(n), c(n)
        integer :: i
        do i = 1, n ! hot
            a(i) = b(i)/c(i)
        end do
    end subroutine

    subroutine tridiagonal(n, a, b, c) bind(c)
        integer(c_int), value :: n
        real(c_double) :: a(n), b(n), c(n)
        integer :: i
        do i = 2, n ! hot
            a(i) = c(i) - b(i)*a(i - 1)
        end do
    end subroutine

    subroutine jacobi_by_rows(n, a, b, c) bind(c)
        integer(c_int), value :: n
        real(c_double) :: a(n, n), b(n, n), c(n)
        integer :: i, j
        do i = 2, n - 1
            do j = 2, n - 1 ! hot
                a(i, j) = 0.25d0*(b(i - 1, j) + b(i + 1, j) + b(i, j - 1) + b(i, j + 1))
            end do
        end do
    end subroutine

    subroutine product_by_rows(n, a, b, c) bind(c)
        integer(c_int), value :: n
        real(c_double) :: a(n/4, n/4), b(n/4, n/4), c(n/4, n/4)
        integer :: i, j, k
        do i = 1, n/4
            do k = 1, n/4
                do j = 1, n/4 ! hot
                    a(i, j) = a(i, j) + b(i, k)*c(k, j)
                end do
            end do
        end do
    end subroutine

    subroutine jacobi_by_columns(n, a, b, c) bind(c)
        integer(c_int), value :: n
        real(c_double) :: a(n, n), b(n, n), c(n)
        integer :: i, j
        do j = 2, n - 1
            do i = 2, n - 1 ! hot
                a(i, j) = 0.25d0*(b(i - 1, j) + b(i + 1, j) + b(i, j - 1) + b(i, j + 1))
            end do
        end do
    end subroutine

    subroutine parallel_axpy(n, a, b, c) bind(c)
        integer(c_int), value :: n
        real(c_double) :: a(n*n), b(n*n), c(n*n)
        integer :: i
        !$omp parallel do num_threads(2)
        do i = 1, n*n ! hot
            a(i) = c(i) + 3*b(i)
        end do
    end subroutine

    subroutine add_by_rows(a, b)
        real(c_double) :: a(:, :), b(:, :)
        integer :: i, j
        do i = 1, size(a, 1)
            do j = 1, size(a, 2) ! hot in assumed_rows
                a(i, j) = a(i, j) + b(i, j)
            end do
        end do
    end subroutine

    subroutine add_by_columns(a, b)
        real(c_double) :: a(:, :), b(:, :)
        integer :: i, j
        do j = 1, size(a, 2)
            do i = 1, size(a, 1) ! hot in assumed_columns
                a(i, j) = a(i, j) + b(i, j)
            end do
        end do
    end subroutine

    subroutine assumed_rows(n, a, b, c) bind(c)
        integer(c_int), value :: n
        real(c_double) :: a(n, n), b(n, n), c(n)
        call by_rows(a, b)
    end subroutine

    subroutine assumed_columns(n, a, b, c) bind(c)
        integer(c_int), value :: n
        real(c_double) :: a(n, n), b(n, n), c(n)
        call by_columns(a, b)
    end subroutine

end module
