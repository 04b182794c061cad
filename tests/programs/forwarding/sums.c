/* A plugin whose answers are wrong, or never come, if a call goes to another runtime or to another
 * version than the rest. */

#include <omp.h>

long sum(void);
long sum_of_many(void);
long count_under_locks(void);
long count_in_critical(void);

/* 4950 */
long sum(void)
{
    long total = 0;
#pragma omp parallel for reduction(+ : total) schedule(dynamic)
    for (int i = 0; i < 50; i++)
        total += i;
#pragma omp parallel for reduction(+ : total) schedule(static)
    for (int i = 50; i < 100; i++)
        total += i;
    return total;
}

/* 1023. clang passes each shared variable as an argument, and these do not fit into registers. */
long sum_of_many(void)
{
    volatile long parts[] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512};
    long a = parts[0];
    long b = parts[1];
    long c = parts[2];
    long d = parts[3];
    long e = parts[4];
    long f = parts[5];
    long g = parts[6];
    long h = parts[7];
    long total = 0;
#pragma omp parallel
#pragma omp single
    total = a + b + c + d + e + f + g + h + parts[8] + parts[9];
    return total;
}

/* 100 */
long count_under_locks(void)
{
    long count = 0;
    omp_lock_t lock;
    omp_nest_lock_t nest_lock;
    omp_init_lock(&lock);
    omp_init_nest_lock(&nest_lock);

#pragma omp parallel for schedule(static, 1)
    for (int i = 0; i < 100; i++) {
        omp_set_nest_lock(&nest_lock);
        omp_set_nest_lock(&nest_lock);
        omp_set_lock(&lock);
        count += omp_test_nest_lock(&nest_lock) == 3;
        omp_unset_lock(&lock);
        for (int level = 0; level < 3; level++)
            omp_unset_nest_lock(&nest_lock);
    }

    omp_destroy_nest_lock(&nest_lock);
    omp_destroy_lock(&lock);
    return count;
}

/* 10 */
long count_in_critical(void)
{
    volatile long count = 0;
    for (int i = 0; i < 10; i++) {
#pragma omp critical
        count = count + 1;
    }
    return count;
}
