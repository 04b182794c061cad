/* Native code for the scripts beside it, which load it with ctypes. */

#include "../work.h"

void native_work(double seconds);
void native_apply(void (*callback)(void));
void native_parallel(double seconds);

void native_work(double seconds)
{
    WORK_FOR(seconds);
}

void native_apply(void (*callback)(void))
{
    callback();
    KEEP_FRAME();
}

void native_parallel(double seconds)
{
#pragma omp parallel num_threads(2)
    WORK_FOR(seconds);
    KEEP_FRAME();
}
