// Throws through three frames, and rethrows once, a known number of times. With an argument,
// it has threads cancelled in those frames instead.

#include <cstdio>
#include <pthread.h>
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
    pthread_testcancel();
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

void *be_cancelled(void *)
{
    pthread_cancel(pthread_self());
    first(1);
    std::terminate();
}

void cancel_a_thread()
{
    pthread_t thread;
    pthread_create(&thread, nullptr, be_cancelled, nullptr);
    pthread_join(thread, nullptr);
}

} // namespace parser

int main(int argc, char **)
{
    for (int i = 0; i < 1000; i++) {
        try {
            if (argc > 1)
                parser::cancel_a_thread();
            else
                parser::first(i);
        } catch (const std::exception &) {
            parser::recover();
        }
    }
    std::printf("%d\n", parser::destroyed);
}
