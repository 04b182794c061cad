#include "collect/calls/totals.h"

#include "collect/runtime/system/arch.h"
#include "collect/runtime/system/kernel.h"

static Ledger *ledger_of(Context *context)
{
    return &((Node *)context)->ledger;
}

/* The thread goes on meanwhile. A call that it closes just now can be missed, which the next
 * reading makes good. */
static Context read_context(const Context *context, uint64_t now)
{
    Context copy = *(const volatile Context *)context;
    if (copy.started != 0 && copy.started <= now) {
        copy.ticks += now - copy.started;
        copy.timed_calls++;
    }
    if (copy.timed_calls > copy.calls)
        copy.timed_calls = copy.calls;
    return copy;
}

static double untimed_ticks(const Context *context, const HookCosts *costs)
{
    if (context->sample_calls == 0)
        return 0;
    double mean = (double)context->sample_ticks / (double)context->sample_calls;
    double untimed_calls = (double)(context->calls - context->timed_calls);
    return mean > costs->sample_inside ? untimed_calls * (mean - costs->sample_inside) : 0;
}

/* Returns the context's self time so far, and charges its parent with all that it has cost. */
static double apportion(const Context *context, Ledger *ledger, const HookCosts *costs)
{
    double timed = (double)context->timed_calls;
    double untimed = (double)(context->calls - context->timed_calls);
    double total =
        (double)context->ticks - timed * costs->timed_inside + untimed_ticks(context, costs);

    /* An estimate can fall short of what its callees were measured to take. */
    if (untimed > 0 && total < ledger->callees)
        total = ledger->callees;

    double self = total - ledger->callees;
    ledger->callees = 0;
    ledger_of(context->parent)->callees += total + timed * costs->timed + untimed * costs->untimed;
    return self > 0 ? self : 0;
}

void totals_update(Tracer *tracer, const HookCosts *costs, CallCounts *unwritten)
{
    uint64_t now = arch_ticks();

    /* Callees first. The root, at 0, is no routine. */
    for (uint32_t index = tracer->count - 1; index > 0; index--) {
        Node *node = tracer_node(tracer, index);
        Ledger *ledger = &node->ledger;
        Context context = read_context(&node->context, now);
        double self = apportion(&context, ledger, costs);

        if (unwritten != NULL) {
            uint64_t calls = context.calls - ledger->seen.calls;
            bool is_counted = context.kind == CONTEXT_CALL || &node->context == tracer->strays;
            ledger->unwritten_calls += is_counted ? calls : 0;
            ledger->unwritten_self += self - ledger->seen.self;
            unwritten->calls += calls;
            unwritten->timed_calls += context.timed_calls - ledger->seen.timed_calls;
        }
        ledger->seen.calls = context.calls;
        ledger->seen.timed_calls = context.timed_calls;
        ledger->seen.self = self;
    }
}

void totals_discard(Tracer *tracer)
{
    for (uint32_t index = 0; index < tracer->count; index++) {
        tracer_node(tracer, index)->ledger.unwritten_calls = 0;
        tracer_node(tracer, index)->ledger.unwritten_self = 0;
    }
}

/* CAPTURE_NO_FRAME for the guest of a thread that was in no traced routine. */
static uint32_t add_stack(const Node *node, CaptureFile *file)
{
    static LARGE_VARIABLE CodeAddress frames[2 * CONTEXT_MAX_DEPTH];
    size_t depth = 0;
    const Context *context = &node->context;
    while (context->kind != CONTEXT_ROOT && depth < sizeof frames / sizeof *frames) {
        if (context->kind == CONTEXT_GUEST) {
            context = (const Context *)context->function;
        } else {
            frames[depth++] = context->code;
            context = context->parent;
        }
    }
    return capture_file_add_stack(file, frames, depth);
}

static uint32_t frame_of(Node *node, CaptureFile *file)
{
    if (node->ledger.frame_epoch != file->frame_epoch) {
        node->ledger.frame = add_stack(node, file);
        node->ledger.frame_epoch = file->frame_epoch;
    }
    return node->ledger.frame;
}

static uint64_t flags_of(const Context *context)
{
    bool is_call = context->kind == CONTEXT_CALL;
    bool was_placed = context->smallest_gap != INTPTR_MAX;
    return (is_call && (context->sample_calls > 0 || !was_placed) ? CAPTURE_CALLS_ARE_ESTIMATED
                                                                  : 0) |
           (is_call && was_placed && !context->is_ever_called ? CAPTURE_CALLS_ARE_INLINED : 0);
}

static uint64_t write_unwritten(Tracer *tracer, CaptureFile *file, double nanoseconds_per_tick,
                                bool is_preview)
{
    CaptureWriter *writer = &file->writer;
    uint64_t records = 0;

    for (uint32_t index = 1; index < tracer->count; index++) {
        Node *node = tracer_node(tracer, index);
        int64_t self = (int64_t)(node->ledger.unwritten_self * nanoseconds_per_tick);
        if (node->ledger.unwritten_calls == 0 && self == 0)
            continue;
        uint32_t frame = is_preview ? add_stack(node, file) : frame_of(node, file);
        if (frame == CAPTURE_NO_FRAME)
            continue;

        if (records++ == 0) {
            capture_add_number(writer, tracer->tid);
            capture_add_number(writer, file->time);
            capture_finish_record(writer, CAPTURE_RECORD_FLOW_THREAD);
        }
        capture_add_number(writer, frame);
        capture_add_number(writer, node->ledger.unwritten_calls);
        capture_add_signed(writer, self);
        capture_add_number(writer, flags_of(&node->context));
        capture_finish_record(writer, CAPTURE_RECORD_FLOW_CALLS);
    }
    return records;
}

uint64_t totals_write(Tracer *tracer, CaptureFile *file, double nanoseconds_per_tick)
{
    uint64_t records = write_unwritten(tracer, file, nanoseconds_per_tick, false);
    totals_discard(tracer);
    return records;
}

void totals_preview(Tracer *tracer, CaptureFile *tail, double nanoseconds_per_tick)
{
    write_unwritten(tracer, tail, nanoseconds_per_tick, true);
}
