/* Loops with a known fault, the same with the advice applied, and some that are beyond help. */

#include "kernels.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>

KERNEL(triad)
{
    for (int i = 0; i < n; i++) /* hot */
        a[i] = b[i] + 3 * c[i];
}

KERNEL(stencil)
{
    for (int i = 1; i < n - 1; i++) /* hot */
        a[i] = 0.25 * b[i - 1] + 0.5 * b[i] + 0.25 * b[i + 1];
}

KERNEL(integers)
{
    int *to = (int *)a;
    const int *from = (const int *)b;
    for (int i = 0; i < n; i++) /* hot */
        to[i] = (from[i] >> 3) + 7;
}

KERNEL(dot)
{
    double sum = 0;
    for (int i = 0; i < n; i++) /* hot */
        sum += b[i] * c[i];
    a[0] = sum;
}

KERNEL(dot_with_directive)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < n; i++) /* hot */
        sum += b[i] * c[i];
    a[0] = sum;
}

KERNEL(sum_in_memory)
{
    a[0] = 0;
    for (int i = 0; i < n; i++) /* hot */
        a[0] += b[i];
}

KERNEL(sum_in_variable)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < n; i++) /* hot */
        sum += b[i];
    a[0] = sum;
}

KERNEL(largest)
{
    double most = 0;
    for (int i = 0; i < n; i++) /* hot */
        most = b[i] > most ? b[i] : most;
    a[0] = most;
}

KERNEL(exponentials)
{
    for (int i = 0; i < n; i++) /* hot */
        a[i] = exp(b[i]);
}

KERNEL(sum_of_sines)
{
    double sum = 0;
    for (int i = 0; i < n; i++) /* hot */
        sum += sin(b[i]);
    a[0] = sum;
}

KERNEL(conditional)
{
    for (int i = 0; i < n; i++) { /* hot */
        if (b[i] > 0.5)
            a[i] = b[i] * c[i];
    }
}

/* With so many arrays, a compiler does not test whether they overlap. */
KERNEL(many_arrays)
{
    double *p = a + n + 8, *q = p + n + 8, *r = q + n + 8, *s = r + n + 8, *t = s + n + 8;
    for (int i = 0; i < n / 4; i++) { /* hot */
        a[i] = b[i] + c[i];
        p[i] = b[i] - c[i];
        q[i] = b[i] * c[i];
        r[i] = b[i] * 2;
        s[i] = c[i] * 3;
        t[i] = c[i] + 4;
    }
}

KERNEL(many_arrays_with_directive)
{
    double *p = a + n + 8, *q = p + n + 8, *r = q + n + 8, *s = r + n + 8, *t = s + n + 8;
#pragma omp simd
    for (int i = 0; i < n / 4; i++) { /* hot */
        a[i] = b[i] + c[i];
        p[i] = b[i] - c[i];
        q[i] = b[i] * c[i];
        r[i] = b[i] * 2;
        s[i] = c[i] * 3;
        t[i] = c[i] + 4;
    }
}

KERNEL(columns)
{
    for (int j = 0; j < SIDE; j++) {
        for (int i = 0; i < SIDE; i++) /* hot */
            a[i * SIDE + j] = b[i * SIDE + j] + 1;
    }
}

KERNEL(rows)
{
    for (int i = 0; i < SIDE; i++) {
        for (int j = 0; j < SIDE; j++) /* hot */
            a[i * SIDE + j] = b[i * SIDE + j] + 1;
    }
}

KERNEL(product_ijk)
{
    n /= 4;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++) /* hot */
                sum += b[i * n + k] * c[k * n + j];
            a[i * n + j] = sum;
        }
    }
}

KERNEL(product_ikj)
{
    n /= 4;
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < n; k++) {
            double factor = b[i * n + k];
            for (int j = 0; j < n; j++) /* hot */
                a[i * n + j] += factor * c[k * n + j];
        }
    }
}

KERNEL(transpose)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) /* hot */
            a[j * n + i] = b[i * n + j];
    }
}

KERNEL(transpose_in_tiles)
{
    int tile = n / 64;
    for (int top = 0; top < n; top += tile) {
        for (int left = 0; left < n; left += tile) {
            for (int j = left; j < left + tile; j++) {
                for (int i = top; i < top + tile; i++) /* hot */
                    a[j * n + i] = b[i * n + j];
            }
        }
    }
}

typedef struct {
    double mass;
    double others[15];
} Particle;

KERNEL(one_member)
{
    Particle *particles = (Particle *)a;
    for (int i = 0; i < n * 64; i++) /* hot */
        particles[i].mass += 1;
}

KERNEL(member_apart)
{
    for (int i = 0; i < n * 64; i++) /* hot */
        a[i] += 1;
}

/* Three coordinates, each in an array of its own: a good layout. */
KERNEL(few_rows)
{
    int dimensions = n / 341;
    for (int i = 0; i < n; i++) {
        double square = 0;
        for (int axis = 0; axis < dimensions; axis++) /* hot */
            square = square * c[i] + b[axis * n + i];
        a[i] = square;
    }
}

/* It waits for memory, and the divisions hide behind that. */
KERNEL(scattered_divisors)
{
    static unsigned start;
    start += 7919 * n;
    for (unsigned i = 0; i < (unsigned)n; i++) /* hot */
        a[i] = b[i] / c[(start + i * 7919) % (SIDE * SIDE)];
}

/* The step is 1, which the code cannot show. */
KERNEL(variable_step)
{
    ptrdiff_t step = n / LENGTH;
    for (ptrdiff_t i = 0; i < n; i++) /* hot */
        a[i * step] = 2 * b[i * step];
}

KERNEL(scale_by_dividing)
{
    double divisor = c[1];
    for (int i = 0; i < n; i++) /* hot */
        a[i] = b[i] / divisor;
}

KERNEL(scale_by_reciprocal)
{
    double reciprocal = 1 / c[1];
    for (int i = 0; i < n; i++) /* hot */
        a[i] = b[i] * reciprocal;
}

KERNEL(shared_divisor)
{
    for (int i = 0; i < n / 3; i++) { /* hot */
        double divisor = c[i];
        a[i] = b[i] / divisor;
        a[i + LENGTH] = b[i + LENGTH] / divisor;
        a[i + 2 * LENGTH] = b[i + 2 * LENGTH] / divisor;
    }
}

KERNEL(shared_reciprocal)
{
    for (int i = 0; i < n / 3; i++) { /* hot */
        double reciprocal = 1 / c[i];
        a[i] = b[i] * reciprocal;
        a[i + LENGTH] = b[i + LENGTH] * reciprocal;
        a[i + 2 * LENGTH] = b[i + 2 * LENGTH] * reciprocal;
    }
}

KERNEL(roots)
{
    for (int i = 0; i < n; i++) /* hot */
        a[i] = sqrt(b[i]);
}

KERNEL(compared_roots)
{
    long *is_near = (long *)a;
    for (int i = 0; i < n; i++) /* hot */
        is_near[i] = sqrt(b[i]) < 0.7;
}

KERNEL(compared_squares)
{
    long *is_near = (long *)a;
    for (int i = 0; i < n; i++) /* hot */
        is_near[i] = b[i] < 0.7 * 0.7;
}

KERNEL(remainders)
{
    long period = n / 3;
    for (long i = 0; i < n; i++) /* hot */
        ((long *)a)[i] = i % period;
}

KERNEL(wrapping_counter)
{
    long period = n / 3;
    for (long i = 0, place = 0; i < n; i++) { /* hot */
        ((long *)a)[i] = place;
        if (++place == period)
            place = 0;
    }
}

KERNEL(recurrence)
{
    double value = 0;
    for (int i = 0; i < n; i++) { /* hot */
        value = 0.5 * value + b[i];
        a[i] = value;
    }
}

KERNEL(running_sum)
{
    for (int i = 1; i < n; i++) /* hot */
        a[i] = a[i - 1] + b[i];
}

/* Reordering this sum would undo its purpose. */
KERNEL(compensated_sum)
{
    double sum = 0;
    double error = 0;
    for (int i = 0; i < n; i++) { /* hot */
        double term = b[i] - error;
        double next = sum + term;
        error = (next - sum) - term;
        sum = next;
    }
    a[0] = sum;
}

KERNEL(volatile_sum)
{
    volatile double sum = 0;
    for (int i = 0; i < n; i++) /* hot */
        sum += i * 0.5;
    a[0] = sum;
}

/* The sums are saved around the call of sqrt() that never comes. */
KERNEL(forces)
{
    double x = 0;
    double y = 0;
    for (int i = 0; i < n; i++) { /* hot */
        double square = b[i] * b[i] + c[i] * c[i];
        double pull = 1 / (square * sqrt(square));
        x += b[i] * pull;
        y += c[i] * pull;
    }
    a[0] = x;
    a[1] = y;
}

KERNEL(histogram)
{
    for (int i = 0; i < n; i++) /* hot */
        a[(int)(b[i] * 100)] += 1;
}

KERNEL(search)
{
    double sum = 0;
    for (int i = 0; i < n && b[i] < 1; i++) /* hot */
        sum += b[i];
    a[0] = sum;
}

KERNEL(random_numbers)
{
    unsigned state = n;
    for (int i = 0; i < n; i++) { /* hot */
        state = state * 1664525 + 1013904223;
        a[i] = state * 0x1p-32;
    }
}

KERNEL(calls)
{
    for (int i = 0; i < n; i++) /* hot */
        a[i] = b[i] * (double)random();
}

KERNEL(parallel_columns)
{
#pragma omp parallel for num_threads(2)
    for (int j = 0; j < SIDE; j++) {
        for (int i = 0; i < SIDE; i++) /* hot */
            a[i * SIDE + j] = b[i * SIDE + j] + 1;
    }
}

KERNEL(parallel_dot)
{
    double sum = 0;
#pragma omp parallel for num_threads(2) reduction(+ : sum)
    for (int i = 0; i < n * SIDE; i++) /* hot */
        sum += b[i] * c[i];
    a[0] = sum;
}
