#include "features/budget/stack_roles.h"

#include "query/activity.h"

/* glibc's debug information has the inner names, such as __GI___libc_write. */
static const char *public_name(const char *name)
{
    static const char *const prefixes[] = {"GI_", "libc_"};

    name += strspn(name, "_");
    for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (g_str_has_prefix(name, prefixes[i]))
            name += strlen(prefixes[i]) + strspn(name + strlen(prefixes[i]), "_");
    }
    return name;
}

static LibraryCall call_of(const char *symbol)
{
    /* clang-format off */
    static const char *const io_calls[] = {
        "read", "readv", "pread", "pread64", "preadv", "preadv64", "read_nocancel",
        "write", "writev", "pwrite", "pwrite64", "pwritev", "pwritev64", "write_nocancel",
        "open", "open64", "openat", "openat64", "close", "close_nocancel", "lseek", "lseek64",
        "fsync", "fdatasync", "sendfile", "sendfile64", "copy_file_range", "splice",
        "send", "sendto", "sendmsg", "recv", "recvfrom", "recvmsg", NULL,
    };
    /* clang-format on */
    static const struct {
        const char *prefix;
        LibraryCall call;
    } families[] = {
        {"pthread_mutex_", CALL_LOCK},          {"pthread_rwlock_", CALL_LOCK},
        {"pthread_barrier_wait", CALL_BARRIER}, {"pthread_join", CALL_JOIN},
        {"pthread_clockjoin", CALL_JOIN},       {"std::thread::join", CALL_JOIN},
    };

    const char *name = public_name(symbol);
    for (gsize i = 0; i < G_N_ELEMENTS(families); i++) {
        if (g_str_has_prefix(name, families[i].prefix))
            return families[i].call;
    }
    return g_strv_contains(io_calls, name) ? CALL_IO : CALL_OTHER;
}

static Place place_of_marker(Marker marker, Place caller)
{
    switch (marker) {
    case MARKER_BARRIER:
        return PLACE_OPENMP_BARRIER;
    case MARKER_IDLE:
        return PLACE_OPENMP_IDLE;
    case MARKER_LOCK:
        return PLACE_OPENMP;
    case MARKER_UNSEEN:
        return PLACE_UNSEEN;
    default:
        return caller;
    }
}

static StackRole role_at(const Code *code, FrameId frame, StackRole caller, const guint8 *calls)
{
    Marker marker = code_marker_at(code, frame);
    Category category = code_module(code, code_frame(code, frame)->module)->category;
    LibraryCall call = calls[code_outermost_site(code, frame)->function];
    StackRole role = {PLACE_PROGRAM, call, caller.has_program_frame};

    if (marker != MARKER_COUNT) {
        role.place = place_of_marker(marker, caller.place);
    } else if (category == CATEGORY_OPENMP) {
        role.place = PLACE_OPENMP;
    } else if (category == CATEGORY_SYSTEM) {
        role.place = caller.place;
        role.call = call != CALL_OTHER ? call : caller.call;
    } else if (category == CATEGORY_PROGRAM) {
        role.has_program_frame = TRUE;
    }
    return role;
}

StackRole *stack_roles_new(const Code *code)
{
    StackRole *roles = g_new0(StackRole, code->stacks->len + 1);
    g_autofree Activity *activities = activities_by_stack(code);
    g_autofree guint8 *calls = g_new(guint8, code->functions->len + 1);
    for (FunctionId id = 0; id < code->functions->len; id++)
        calls[id] = call_of(code_function(code, id)->name);

    for (StackId id = 0; id < code->stacks->len; id++) {
        const Stack *stack = code_stack(code, id);
        StackRole caller = stack->parent != NO_ID ? roles[stack->parent] : (StackRole){0};
        roles[id] = role_at(code, stack->frame, caller, calls);
        if (activities[id] == ACTIVITY_IN_MPI)
            roles[id].place = PLACE_MPI;
    }
    return roles;
}

static StackRole *roles_of_query(const Query *query)
{
    return stack_roles_new(query->profile->code);
}

QUERY_DEFINE_CACHED(const StackRole *, query_stack_roles, roles_of_query, g_free)

WaitReason stack_role_reason(StackRole role, const Wait *wait)
{
    if (role.place == PLACE_MPI)
        return WAIT_MPI;
    if (role.place != PLACE_PROGRAM && role.place != PLACE_UNSEEN)
        return WAIT_OPENMP;

    /* The collector sees only a futex, and tells its kind by its value. */
    if (wait->reason != WAIT_LOCK && wait->reason != WAIT_CONDITION)
        return wait->reason;
    switch (role.call) {
    case CALL_LOCK:
        return WAIT_LOCK;
    case CALL_BARRIER:
        return WAIT_BARRIER;
    case CALL_JOIN:
        return WAIT_THREAD;
    default:
        return wait->reason;
    }
}
