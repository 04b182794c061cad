#include "events/papi_functions.h"

#include "config.h"
#include "events/reason.h"

#include <dlfcn.h>
#include <stddef.h>

/* The version whose header we were built with: PAPI accepts no other. */
const char *papi_functions_find(PapiFunctions *functions)
{
    void *library = dlopen(PAPI_LIBRARY_NAME, RTLD_NOW);
    if (library == NULL)
        library = dlopen(PAPI_LIBRARY_FOLDER "/" PAPI_LIBRARY_NAME, RTLD_NOW);
    dlerror();
    if (library == NULL)
        return N_("it is not a kernel event, and the version of PAPI that VProf was built with is "
                  "not installed");

#define FIND(name) functions->name = (__typeof__(PAPI_##name) *)dlsym(library, "PAPI_" #name);
    PAPI_FUNCTIONS(FIND)
#undef FIND
    return NULL;
}
