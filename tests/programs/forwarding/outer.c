/* A plugin whose threads call those of sums.c, in another library. With AT_LOADING they also do so
 * from a constructor, while the loader's lock is held. */

long count_in_critical(void);
long count_in_team(void);

/* 40 */
long count_in_team(void)
{
    long total = 0;
#pragma omp parallel for reduction(+ : total) schedule(static, 1)
    for (int i = 0; i < 8; i++)
        total += i % 2 == 1 ? count_in_critical() : 0;
    return total;
}

#ifdef AT_LOADING
__attribute__((constructor)) static void count_at_loading(void)
{
    count_in_team();
}
#endif
