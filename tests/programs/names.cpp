// C++ routines of each kind of name, and one loop that is inlined into two callers.

#include "work.h"

namespace solver
{

struct Grid {
    NOINLINE void step(int count) const
    {
        WORK_FOR(0.1 * count);
    }
};

template <typename Number> NOINLINE Number scale(Number factor)
{
    WORK_FOR(0.1);
    return factor;
}

static inline __attribute__((always_inline)) void shared_loop(double seconds)
{
    WORK_FOR(seconds);
}

static NOINLINE void first_caller(double seconds)
{
    shared_loop(seconds);
}

static NOINLINE void second_caller(double seconds)
{
    shared_loop(2 * seconds);
}

} // namespace solver

int main(int argc, char **)
{
    solver::Grid().step(argc);
    solver::scale(argc);
    solver::scale(1.0 * argc);
    solver::first_caller(0.2);
    solver::second_caller(0.2);
    KEEP_FRAME();
    return 0;
}
