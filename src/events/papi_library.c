#include "events/papi_library.h"

#include "events/papi_functions.h"
#include "events/reason.h"

#include <ctype.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MOST_EVENTS = 32,
    PROCESSOR_COMPONENT = 0,
};

_Static_assert(PAPI_NO_SET == PAPI_NULL, "a set that is not there is PAPI's own");

static PapiFunctions papi;

static unsigned long own_thread_id(void)
{
    return (unsigned long)syscall(SYS_gettid);
}

/* PAPI has no text for a code that it does not know, and NULL would mean success here. */
static const char *describe(int error)
{
    const char *text = papi.strerror(error);
    return text != NULL ? text : N_("PAPI refuses it");
}

static const char *open_once(void)
{
    const char *absence = papi_functions_find(&papi);
    if (absence != NULL)
        return absence;
    if (papi.library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT)
        return N_("PAPI does not start; it may be another version than VProf was built with");

    int error = papi.thread_init(own_thread_id);
    return error == PAPI_OK ? NULL : describe(error);
}

const char *papi_library_open(void)
{
    static bool is_tried;
    static const char *failure;

    if (!is_tried)
        failure = open_once();
    is_tried = true;
    return failure;
}

static const char *explain(int error)
{
    if (error == PAPI_OK)
        return NULL;
    if (error == PAPI_ECNFLCT || error == PAPI_ECOUNT || error == PAPI_EISRUN)
        return N_("it does not fit on the counters beside the other events");
    if (error == PAPI_ENOEVNT)
        return N_("this processor or virtual machine has no counter for it");
    return describe(error);
}

/* Where PAPI has given up on the processor, that is the cause of every other error, but for
 * an event that names its component. */
static const char *explain_absence(const char *event, const char *usual_reason)
{
    const PAPI_component_info_t *processor = papi.get_component_info(PROCESSOR_COMPONENT);
    if (strstr(event, ":::") == NULL && processor != NULL && processor->disabled &&
        processor->disabled_reason[0] != '\0')
        return processor->disabled_reason;
    return usual_reason;
}

static int create_set(int *set, int event, bool is_shared)
{
    int error = papi.create_eventset(set);
    if (error != PAPI_OK || !is_shared)
        return error;

    /* An attached set is read through the kernel, and not from this processor's registers.
     * Attaching fails only where there are no such registers. */
    if (papi.assign_eventset_component(*set, papi.get_event_component(event)) == PAPI_OK)
        papi.attach(*set, own_thread_id());
    return PAPI_OK;
}

/* PAPI would accept these, leave the kernel out, and count nothing. */
static bool is_in_kernel(const char *event)
{
    static const char *const endings[] = {"::CS", "SWITCHES", "MIGRATIONS"};

    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        const char *ending = strcasestr(event, endings[i]);
        if (ending != NULL && ending[strlen(endings[i])] == '\0')
            return true;
    }
    return false;
}

const char *papi_set_add(int *set, const char *event, bool is_shared)
{
    if (is_in_kernel(event))
        return N_("it happens within the kernel; count context-switches or cpu-migrations instead");

    /* PAPI looks names up in the thread's own state, which it does not make by itself. */
    int code = 0;
    int error = papi.register_thread();
    if (error == PAPI_OK)
        error = papi.event_name_to_code(event, &code);
    if (error != PAPI_OK) {
        /* The processor's events are written in capitals, or after their unit's name. */
        const char *unknown = N_("neither the kernel nor PAPI has an event of that name");
        bool is_mistyped = islower((unsigned char)event[0]) && strchr(event, ':') == NULL;
        return is_mistyped ? unknown : explain_absence(event, unknown);
    }

    bool is_first = *set == PAPI_NO_SET;
    if (is_first)
        error = create_set(set, code, is_shared);
    if (error == PAPI_OK)
        error = papi.add_event(*set, code);
    if (error == PAPI_OK)
        return NULL;

    if (is_first)
        papi_set_destroy(set);
    if (!is_first && error == PAPI_EINVAL)
        return N_("it belongs to another of PAPI's components than the event before it");
    return explain_absence(event, explain(error));
}

/* Presets and users' own events can be. A compound one takes no arithmetic, and does overflow. */
bool papi_event_is_derived(const char *event)
{
    int code = 0;
    PAPI_event_info_t info;
    if (papi.event_name_to_code(event, &code) != PAPI_OK ||
        (code & (PAPI_PRESET_MASK | PAPI_NATIVE_MASK)) == PAPI_NATIVE_MASK ||
        papi.get_event_info(code, &info) != PAPI_OK)
        return false;
    return strncmp(info.derived, "DERIVED_", strlen("DERIVED_")) == 0 &&
           strcmp(info.derived, "DERIVED_CMPD") != 0;
}

const char *papi_set_watch(int set, const char *event, uint64_t threshold,
                           PapiOverflowHandler handler)
{
    int code = 0;
    papi.event_name_to_code(event, &code);

    return explain(papi.overflow(set, code, (int)threshold, 0, handler));
}

const char *papi_set_start(int set)
{
    return explain(papi.start(set));
}

bool papi_set_read(int set, long long *values)
{
    return papi.read(set, values) == PAPI_OK;
}

uint32_t papi_set_overflowed_events(int set, long long overflowed)
{
    int indexes[MOST_EVENTS];
    int count = MOST_EVENTS;
    uint32_t events = 0;

    if (papi.get_overflow_event_index(set, overflowed, indexes, &count) != PAPI_OK)
        return 0;
    for (int i = 0; i < count; i++)
        events |= UINT32_C(1) << indexes[i];
    return events;
}

void papi_set_destroy(int *set)
{
    long long values[MOST_EVENTS];
    if (*set == PAPI_NO_SET)
        return;

    papi.stop(*set, values);
    papi.cleanup_eventset(*set);
    papi.destroy_eventset(set);
    *set = PAPI_NO_SET;
}

void papi_thread_end(void)
{
    if (papi.unregister_thread != NULL)
        papi.unregister_thread();
}

static void ignore_overflow(int set, void *address, long long overflowed, void *context)
{
}

const char *papi_event_try(const char *event, uint64_t threshold)
{
    int set = PAPI_NO_SET;
    const char *failure = papi_library_open();
    if (failure == NULL)
        failure = papi_set_add(&set, event, false);
    if (failure == NULL && threshold > 0 && !papi_event_is_derived(event))
        failure = papi_set_watch(set, event, threshold, ignore_overflow);
    if (failure == NULL)
        failure = papi_set_start(set);
    papi_set_destroy(&set);
    return failure;
}

static void visit_component(int component, int first_code, PapiEventVisitor visit, void *data)
{
    int code = first_code;

    for (int error = papi.enum_cmp_event(&code, PAPI_ENUM_FIRST, component); error == PAPI_OK;
         error = papi.enum_cmp_event(&code, PAPI_ENUM_EVENTS, component)) {
        PAPI_event_info_t event;
        if (papi.get_event_info(code, &event) == PAPI_OK)
            visit(event.symbol, event.long_descr, data);
    }
}

void papi_visit_events(bool is_native, PapiEventVisitor visit, void *data)
{
    if (papi_library_open() != NULL)
        return;
    if (!is_native)
        visit_component(PROCESSOR_COMPONENT, (int)PAPI_PRESET_MASK, visit, data);

    for (int component = 0; is_native && component < papi.num_components(); component++) {
        if (!papi.get_component_info(component)->disabled)
            visit_component(component, PAPI_NATIVE_MASK, visit, data);
    }
}
