#include "collect/runtime/next_functions.h"

#include <stdatomic.h>
#include <stdbool.h>

const NextFunctions *next_functions(void)
{
    static NextFunctions functions;
    static atomic_bool found;

    if (!atomic_load(&found)) {
#define FIND(name) functions.name = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);
        NEXT_FUNCTIONS(FIND)
#undef FIND
        atomic_store(&found, true);
    }
    return &functions;
}
