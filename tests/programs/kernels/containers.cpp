// Loops behind templates, lambdas and iterators.

#include "kernels.h"

#include <algorithm>
#include <list>
#include <numeric>
#include <vector>

namespace
{

class Matrix
{
  public:
    Matrix(double *elements, size_t side) : elements(elements), side(side)
    {
    }

    double &operator()(size_t row, size_t column)
    {
        return elements[row * side + column];
    }

  private:
    double *elements;
    size_t side;
};

template <typename Body> void for_each_index(int count, Body body)
{
    for (int i = 0; i < count; i++) // hot in with_lambda
        body(i);
}

} // namespace

KERNEL(range_for)
{
    static std::vector<double> values(LENGTH, 1);
    for (double &value : values) // hot
        value = value * 0.5 + 1;
}

KERNEL(with_lambda)
{
    for_each_index(n, [=](int i) { a[i] = b[i] * c[i]; });
}

KERNEL(inner_product)
{
    a[0] = std::inner_product(b, b + n, c, 0.0); // hot
}

KERNEL(transform)
{
    std::transform(b, b + n, a, [](double value) { return 2 * value + 1; }); // hot
}

KERNEL(matrix_columns)
{
    Matrix matrix(a, n);
    for (int j = 0; j < n; j++) {
        for (int i = 0; i < n; i++) // hot
            matrix(i, j) += 1;
    }
}

KERNEL(nested_vectors)
{
    static std::vector<std::vector<double>> grid(SIDE, std::vector<double>(SIDE));
    for (int j = 0; j < n; j++) {
        for (int i = 0; i < n; i++) // hot
            grid[i][j] += 1;
    }
}

KERNEL(linked_list)
{
    static std::list<double> values(LENGTH, 1);
    double sum = 0;
    for (double value : values) // hot
        sum += value;
    a[0] = sum;
}
