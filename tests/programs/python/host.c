/* A program that embeds Python. With LIBRARY defined it loads that only when it needs it. */

#include "../work.h"

#include <dlfcn.h>

void Py_Initialize(void);
int PyRun_SimpleString(const char *text);

NOINLINE static void run_script(const char *text)
{
#ifdef LIBRARY
    void *python = dlopen(LIBRARY, RTLD_NOW | RTLD_GLOBAL);
    REQUIRE(python != NULL);
    ((__typeof__(&Py_Initialize))dlsym(python, "Py_Initialize"))();
    REQUIRE(((__typeof__(&PyRun_SimpleString))dlsym(python, "PyRun_SimpleString"))(text) == 0);
#else
    Py_Initialize();
    REQUIRE(PyRun_SimpleString(text) == 0);
#endif
    KEEP_FRAME();
}

NOINLINE static void host_work(void)
{
    WORK_FOR(0.1);
}

int main(void)
{
    host_work();
    run_script("import scenarios; scenarios.spin()");
    return 0;
}
