/* Applies a macro to each name of a list in parentheses, and puts commas between the results. */
#pragma once

#define BARE(...) __VA_ARGS__
#define EACH(M, list) EACH_OF(M, BARE list)

#define EACH_OF(M, ...)                                                                            \
    EACH_BY_COUNT(__VA_ARGS__, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)(M, __VA_ARGS__)
#define EACH_BY_COUNT(a, b, c, d, e, f, g, h, i, j, k, l, m, count, ...) EACH_##count

#define EACH_1(M, first) M(first)
#define EACH_2(M, first, ...) M(first), EACH_1(M, __VA_ARGS__)
#define EACH_3(M, first, ...) M(first), EACH_2(M, __VA_ARGS__)
#define EACH_4(M, first, ...) M(first), EACH_3(M, __VA_ARGS__)
#define EACH_5(M, first, ...) M(first), EACH_4(M, __VA_ARGS__)
#define EACH_6(M, first, ...) M(first), EACH_5(M, __VA_ARGS__)
#define EACH_7(M, first, ...) M(first), EACH_6(M, __VA_ARGS__)
#define EACH_8(M, first, ...) M(first), EACH_7(M, __VA_ARGS__)
#define EACH_9(M, first, ...) M(first), EACH_8(M, __VA_ARGS__)
#define EACH_10(M, first, ...) M(first), EACH_9(M, __VA_ARGS__)
#define EACH_11(M, first, ...) M(first), EACH_10(M, __VA_ARGS__)
#define EACH_12(M, first, ...) M(first), EACH_11(M, __VA_ARGS__)
#define EACH_13(M, first, ...) M(first), EACH_12(M, __VA_ARGS__)
