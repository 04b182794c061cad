/* The functions of PAPI that we call. A program gets them from the shared library or, if it is
 * static, from its own link. */
#pragma once

#include <papi.h>

#define PAPI_FUNCTIONS(X)                                                                          \
    X(add_event)                                                                                   \
    X(assign_eventset_component)                                                                   \
    X(attach)                                                                                      \
    X(cleanup_eventset)                                                                            \
    X(create_eventset)                                                                             \
    X(destroy_eventset)                                                                            \
    X(enum_cmp_event)                                                                              \
    X(event_name_to_code)                                                                          \
    X(get_component_info)                                                                          \
    X(get_event_component)                                                                         \
    X(get_event_info)                                                                              \
    X(get_overflow_event_index)                                                                    \
    X(library_init)                                                                                \
    X(num_components)                                                                              \
    X(overflow)                                                                                    \
    X(read)                                                                                        \
    X(register_thread)                                                                             \
    X(start)                                                                                       \
    X(stop)                                                                                        \
    X(strerror)                                                                                    \
    X(thread_init)                                                                                 \
    X(unregister_thread)

typedef struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument names a member. */
#define DECLARE_POINTER(name) __typeof__(PAPI_##name) *name;
    PAPI_FUNCTIONS(DECLARE_POINTER)
#undef DECLARE_POINTER
} PapiFunctions;

/* NULL, or why there are none, in English. */
const char *papi_functions_find(PapiFunctions *functions);
