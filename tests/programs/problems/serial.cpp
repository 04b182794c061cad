// A serial program whose time is all inside the standard library.

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <vector>

__attribute__((noinline)) static long median(std::vector<long> numbers)
{
    std::sort(numbers.begin(), numbers.end()); // The responsible line.
    return numbers[numbers.size() / 2];
}

int main()
{
    std::vector<long> numbers(100000);
    std::generate(numbers.begin(), numbers.end(), random);

    long sum = 0;
    while (std::clock() < CLOCKS_PER_SEC / 2)
        sum += median(numbers);
    return sum == 0;
}
