/* The references are weak, so that a static program links without PAPI. For that very reason they
 * take nothing from libpapi.a, and the link has to ask for it. */

#include "events/papi_functions.h"

#include <stddef.h>

#define WEAKEN(name) extern __typeof__(PAPI_##name) PAPI_##name __attribute__((weak));
PAPI_FUNCTIONS(WEAKEN)

const char *papi_functions_find(PapiFunctions *functions)
{
#define TAKE(name) functions->name = PAPI_##name;
    PAPI_FUNCTIONS(TAKE)
#undef TAKE

    if (functions->library_init == NULL)
        return "PAPI is not in this static program; link it with: -lvmon -u PAPI_overflow -lpapi "
               "-lpfm";
    return NULL;
}
