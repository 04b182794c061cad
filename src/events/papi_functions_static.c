/* A static program links with or without PAPI, and has it if its link line ends in -lpapi. */

#include "events/papi_functions.h"

#include "events/reason.h"

#include <stddef.h>

#define WEAKEN(name) extern __typeof__(PAPI_##name) PAPI_##name __attribute__((weak));
PAPI_FUNCTIONS(WEAKEN)

/* Weak references take nothing from an archive. A name that is declared and never used does, as
 * with the linker's -u, and is no error where nothing defines it. This one lies beside the rest. */
#ifdef PAPI_LINKS_STATICALLY
__asm__(".globl PAPI_list_threads");
#endif

/* The linker does not come back to libvmon.a for what libpapi.a turns out to need. */
#ifdef PAPI_NEEDS_OUR_PFM
__asm__(".globl pfm_initialize");
#endif

const char *papi_functions_find(PapiFunctions *functions)
{
#define TAKE(name) functions->name = PAPI_##name;
    PAPI_FUNCTIONS(TAKE)
#undef TAKE

    if (functions->library_init != NULL)
        return NULL;
#ifdef PAPI_LINKS_STATICALLY
    return N_("PAPI is not in this static program; link it with: -lvmon -lpapi");
#else
    return N_("PAPI is not in this static program; link it with: -lvmon -u PAPI_overflow -lpapi "
              "-lpfm");
#endif
}
