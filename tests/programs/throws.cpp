// Throws through three frames, and rethrows once, a known number of times.

#include <cstdio>
#include <stdexcept>

namespace parser
{

static int destroyed;

struct Guard {
    ~Guard()
    {
        destroyed++;
    }
};

__attribute__((noinline)) void third(int number)
{
    Guard guard;
    if (number % 2 == 0)
        throw std::runtime_error("even");
}

__attribute__((noinline)) void second(int number)
{
    third(number);
    destroyed += 0;
}

__attribute__((noinline)) void first(int number)
{
    try {
        second(number);
    } catch (...) {
        throw;
    }
}

__attribute__((noinline)) void recover()
{
    __asm__ volatile("");
}

} // namespace parser

int main()
{
    for (int i = 0; i < 1000; i++) {
        try {
            parser::first(i);
        } catch (const std::exception &) {
            parser::recover();
        }
    }
    std::printf("%d\n", parser::destroyed);
}
