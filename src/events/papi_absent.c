/* Takes the place of papi_library.c in a build without PAPI. */

#include "events/papi_library.h"

#include "events/reason.h"

#define ABSENT N_("it is not a kernel event, and this VProf was built without PAPI")

const char *papi_library_open(void)
{
    return ABSENT;
}

bool papi_event_is_derived(const char *event)
{
    return false;
}

/* NOLINTBEGIN(readability-non-const-parameter): the header fixes the types. */
const char *papi_set_add(int *set, const char *event, bool is_shared)
{
    return ABSENT;
}

bool papi_set_read(int set, long long *values)
{
    return false;
}

void papi_set_destroy(int *set)
{
}
/* NOLINTEND(readability-non-const-parameter) */

const char *papi_set_watch(int set, const char *event, uint64_t threshold,
                           PapiOverflowHandler handler)
{
    return ABSENT;
}

void papi_thread_end(void)
{
}

const char *papi_set_start(int set)
{
    return ABSENT;
}

uint32_t papi_set_overflowed_events(int set, long long overflowed)
{
    return 0;
}

const char *papi_event_try(const char *event, uint64_t threshold)
{
    return ABSENT;
}

void papi_visit_events(bool is_native, PapiEventVisitor visit, void *data)
{
}
