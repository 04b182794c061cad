// Writes 160,000 bytes through a C++ stream, reads them back, and prints 6.

#include <fstream>
#include <iostream>
#include <string>

int main()
{
    std::ofstream output("stream.txt");
    for (int i = 0; i < 10000; i++)
        output << "hello" << '\n';
    output << std::string(100000, 'x');
    output.close();

    std::ifstream input("stream.txt");
    int count = 0;
    for (std::string line; std::getline(input, line);)
        count++;
    std::cout << count << '\n';
}
