// Template-heavy C++: many instances, deep inlining and varied stacks. The argument is the CPU
// time to run for.

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <functional>
#include <map>
#include <numeric>
#include <random>
#include <regex>
#include <sstream>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

template <int N> struct Key {
    std::string name;
    std::pair<int, double> place;

    bool operator<(const Key &other) const
    {
        return std::tie(place, name) < std::tie(other.place, other.name);
    }
};

template <int N> static std::size_t index_and_sort(std::mt19937 &random)
{
    std::map<Key<N>, std::vector<int>> index;
    std::unordered_map<std::string, Key<N>> by_name;
    std::vector<Key<N>> keys;

    for (int i = 0; i < 200 + 20 * N; i++) {
        std::ostringstream name;
        name << "cell" << random() % 1000;
        keys.push_back({name.str(), {static_cast<int>(random() % 50), 0.5 * i}});
        index[keys.back()].push_back(i);
        by_name.emplace(keys.back().name, keys.back());
    }
    std::stable_sort(keys.begin(), keys.end());

    static const std::regex pattern("[a-z]+(1|2)[0-9]*7");
    auto matches = [](const Key<N> &key) { return std::regex_match(key.name, pattern); };
    return index.size() + by_name.size() + std::count_if(keys.begin(), keys.end(), matches);
}

template <int... N> static auto list_steps(std::integer_sequence<int, N...>)
{
    return std::vector<std::function<std::size_t(std::mt19937 &)>>{index_and_sort<N>...};
}

// Works for that many seconds, or steps if "steps" follows. With "count" it prints their number.
int main(int argc, char **argv)
{
    auto steps = list_steps(std::make_integer_sequence<int, 12>());
    double amount = argc > 1 ? std::stod(argv[1]) : 1;
    std::string mode = argc > 2 ? argv[2] : "";
    bool is_in_steps = mode == "steps";
    std::mt19937 random(2);
    std::size_t sum = 0;
    double done = 0;

    while (is_in_steps ? done < amount
                       : static_cast<double>(std::clock()) < amount * CLOCKS_PER_SEC) {
        sum += steps[random() % steps.size()](random);
        done++;
    }
    if (mode == "count")
        std::printf("%.0f\n", done);
    return sum == 0;
}
