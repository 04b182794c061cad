/* What a recorded stack says about the time that was spent in it. */
#pragma once

#include "model/waits/wait.h"
#include "query/query.h"

typedef enum {
    PLACE_PROGRAM,
    PLACE_MPI,
    PLACE_OPENMP,
    PLACE_OPENMP_BARRIER,
    PLACE_OPENMP_IDLE, /* Between regions. */
    PLACE_UNSEEN,
} Place;

/* The call of the C library that the stack ends in. */
typedef enum {
    CALL_OTHER,
    CALL_IO,
    CALL_LOCK,
    CALL_BARRIER,
    CALL_JOIN,
} LibraryCall;

typedef struct {
    guint8 place;
    guint8 call;
    guint8 has_program_frame;
} StackRole;

/* Arrays by stack. The second is of the profile's. */
StackRole *stack_roles_new(const Code *code);
const StackRole *query_stack_roles(const Query *query);

/* For a thread that was blocked at such a stack. */
WaitReason stack_role_reason(StackRole role, const Wait *wait);
