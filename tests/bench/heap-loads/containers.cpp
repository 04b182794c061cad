// Builds an index of words and throws it away, over and over: millions of small blocks a second.

#include <cstdio>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#define NOINLINE __attribute__((noinline))

using Index = std::unordered_map<std::string, std::vector<int>>;

NOINLINE std::vector<std::string> make_words(unsigned count)
{
    std::vector<std::string> words;
    for (unsigned i = 0; i < count; i++)
        words.push_back("a word of some length, number " + std::to_string(i * 7919U % (count / 2)));
    return words;
}

NOINLINE Index make_index(const std::vector<std::string> &words)
{
    Index index;
    for (unsigned i = 0; i < words.size(); i++)
        index[words[i]].push_back(static_cast<int>(i));
    return index;
}

NOINLINE std::map<int, double> make_weights(const Index &index)
{
    std::map<int, double> weights;
    for (const auto &entry : index)
        weights[entry.second.front()] = 1.0 / static_cast<double>(entry.second.size());
    return weights;
}

int main()
{
    std::size_t sum = 0;
    for (int round = 0; round < 6; round++) {
        auto words = make_words(600000);
        auto index = make_index(words);
        sum += make_weights(index).size();
    }
    std::printf("%zu\n", sum);
}
