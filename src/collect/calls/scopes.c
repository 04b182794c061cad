#include "collect/calls/scopes.h"

#include "collect/calls/flow.h"
#include "collect/calls/timing.h"

const Context *flow_scope_here(void)
{
    if (tracer_own() == NULL)
        return NULL;
    return flow_cursor.current->kind != CONTEXT_SPILL ? flow_cursor.current
                                                      : flow_cursor.current->parent;
}

static Context *open_scope(uintptr_t key, ContextKind kind)
{
    if (!flow_is_tracing())
        return NULL;

    Tracer *tracer = tracer_own() != NULL ? tracer_own() : flow_begin_tracing();
    Context *parent = flow_cursor.current;
    Context *scope = tracer != NULL ? tracer_find_or_add(tracer, parent, key, kind) : NULL;

    /* It has no frame of its own, and lasts as long as its parent's. */
    if (scope != NULL)
        timing_open(scope, &(Entry){key, parent->call_site, 0, parent->stack});
    return scope;
}

Context *flow_scope_open_guest(const Context *host)
{
    return host != NULL ? open_scope((uintptr_t)host, CONTEXT_GUEST) : NULL;
}

Context *flow_scope_open_marker(CaptureMarker marker)
{
    return open_scope(marker, CONTEXT_MARKER);
}

void flow_scope_close(Context *scope)
{
    Context *open = scope != NULL ? flow_cursor.current : NULL;
    while (open != NULL && open != scope)
        open = open->parent;
    if (open == NULL)
        return;

    tracer_close_inside(tracer_own(), scope);
    timing_close(scope);
}
