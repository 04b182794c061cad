// Holds memory by every form of new. As a plugin, it can have a new of its own.

#include <cstdio>
#include <cstdlib>
#include <new>
#include <vector>

#define NOINLINE __attribute__((noinline))

constexpr std::size_t mib = 1024 * 1024;

struct alignas(256) Aligned {
    char bytes[5 * mib];
};

struct Plain {
    char bytes[2 * mib];
};

static void *volatile latest;

#ifdef WITH_OWN_NEW
void *operator new(std::size_t size)
{
    std::puts("own new");
    return std::malloc(size);
}

void operator delete(void *block) noexcept
{
    std::free(block);
}
#endif

NOINLINE void by_new()
{
    latest = new Plain;
}

NOINLINE void by_array_new()
{
    latest = new char[3 * mib];
}

NOINLINE void by_nothrow_new()
{
    latest = new (std::nothrow) char[4 * mib];
}

NOINLINE void by_aligned_new()
{
    latest = new Aligned;
}

NOINLINE void by_vector()
{
    static std::vector<double> values;
    values.resize(6 * mib / sizeof(double));
    latest = values.data();
}

NOINLINE void deleting()
{
    latest = new Plain;
    delete static_cast<Plain *>(latest);
    latest = new char[3 * mib];
    delete[] static_cast<char *>(latest);
    latest = new Aligned;
    delete static_cast<Aligned *>(latest);
}

NOINLINE void by_small_news()
{
    for (std::size_t i = 0; i < 20 * mib / 128; i++)
        latest = new char[128];
}

extern "C" void run_plugin()
{
    by_new();
}

// It runs before the collector's constructor, when this file is a library of the program's.
static const std::vector<char> early_table(7 * mib);

int main()
{
    by_new();
    by_array_new();
    by_nothrow_new();
    by_aligned_new();
    by_vector();
    deleting();
    by_small_news();
}
