// Spends its time in other people's code: templates, the maths library, and a library of its own.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <vector>

extern "C" void plugin_run(double seconds);

static volatile double sink;

static bool has_used(double seconds)
{
    return static_cast<double>(std::clock()) > seconds * CLOCKS_PER_SEC;
}

__attribute__((noinline)) static void order(std::vector<long> numbers)
{
    std::sort(numbers.begin(), numbers.end()); // The sorting line.
    sink = static_cast<double>(numbers.front());
}

__attribute__((noinline)) static void evaluate(void)
{
    for (int i = 1; i < 100000; i++)
        sink = std::lgamma(i * 0.37); // The maths line.
}

int main()
{
    std::vector<long> numbers(200000);
    std::generate(numbers.begin(), numbers.end(), random);

    while (!has_used(0.4))
        order(numbers);
    while (!has_used(0.8))
        evaluate();
    plugin_run(0.1);
}
