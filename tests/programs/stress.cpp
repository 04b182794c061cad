// Four threads do all that has made other profilers hang or crash, at once: they throw, allocate,
// load and unload a plugin, walk their stacks, fork, and are cancelled. It prints what it counted.

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdexcept>
#include <string>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace
{

constexpr int THREADS = 4;
constexpr int ROUNDS = 60;

std::atomic<int> caught;
std::atomic<int> destroyed;

struct Guard {
    ~Guard()
    {
        destroyed++;
    }
};

void require(bool holds)
{
    if (!holds)
        std::abort();
}

__attribute__((noinline)) void throw_from(int depth)
{
    Guard guard;
    std::vector<std::string> texts(20, std::string(100, 'x'));
    if (depth == 0)
        throw std::runtime_error(texts.back());
    throw_from(depth - 1);
}

void use_plugin(const char *path)
{
    void *frames[16];
    void *plugin = dlopen(path, RTLD_NOW);
    require(plugin != nullptr && backtrace(frames, 16) > 0);
    reinterpret_cast<void (*)(double)>(dlsym(plugin, "plugin_run"))(0);
    dlclose(plugin);
}

void *wait_to_be_cancelled(void *)
{
    Guard guard;
    for (;;)
        pause();
}

void fork_and_cancel()
{
    pid_t child = fork();
    if (child == 0)
        _exit(7);
    int status = 0;
    require(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 7);

    pthread_t thread;
    require(pthread_create(&thread, nullptr, wait_to_be_cancelled, nullptr) == 0);
    pthread_cancel(thread);
    pthread_join(thread, nullptr);
}

} // namespace

int main(int, char **argv)
{
#pragma omp parallel num_threads(THREADS)
    for (int round = 0; round < ROUNDS; round++) {
        try {
            throw_from(3);
        } catch (const std::exception &) {
            caught++;
        }
        use_plugin(argv[1]);
        if (round % 30 == 0)
            fork_and_cancel();
    }
    std::printf("%d %d\n", caught.load(), destroyed.load());
}
