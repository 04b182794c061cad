#include "collect/triggers/trigger.h"

#include "collect/runtime/identity.h"
#include "collect/runtime/notices.h"
#include "collect/runtime/settings.h"
#include "collect/runtime/signals/shared_signal.h"
#include "collect/runtime/system/slot_pool.h"
#include "collect/stack/unwind/frame_state.h"
#include "collect/triggers/find_function.h"
#include "collect/triggers/kept_event.h"
#include "collect/triggers/trigger_time.h"
#include "events/kernel_events.h"
#include "events/reason.h"
#include "format/buffer.h"
#include "format/run_layout.h"

#include <sys/ioctl.h>

enum {
    /* The processor has four, and one is for the return. */
    MOST_ENTRIES = 3,
    NAME_SIZE = 256,
};

typedef enum {
    ROLE_TRIGGER,
    ROLE_START,
    ROLE_STOP,
} Role;

typedef struct {
    KeptEvent event;
    uintptr_t address;
    uint64_t seen_hits;
} Breakpoint;

/* A thread's outermost call of the trigger. */
typedef struct {
    bool is_open;
    uintptr_t return_address;
    uintptr_t stack_after_return;
    uintptr_t return_slot; /* Where the call has put that address; 0 if in a register. */
} Call;

typedef struct {
    Slot slot;
    Breakpoint entries[MOST_ENTRIES];
    Breakpoint exit;
} WatchedThread;

static char span_name[2 * NAME_SIZE + sizeof ".."];
static bool is_found = true;
static bool starts_inside;
static size_t entry_count;
static uintptr_t entry_addresses[MOST_ENTRIES];
static Role entry_roles[MOST_ENTRIES];

static SlotPool threads = {.block_size = sizeof(WatchedThread)};
static THREAD_LOCAL WatchedThread *own;
static THREAD_LOCAL Call own_call;

static void add_entries(const char *name, Role role)
{
    size_t room = MOST_ENTRIES - entry_count;
    size_t count = *name != '\0' ? find_function(name, entry_addresses + entry_count, room) : 0;
    if (*name != '\0' && count == 0)
        is_found = false;
    if (count > room)
        notices_add(CAPTURE_NOTICE_NO_BREAKPOINT, name,
                    N_("it has more overloads or copies than there are breakpoints, so some are "
                       "missed; give its class too, or its mangled name"));

    for (size_t i = 0; i < count && i < room; i++)
        entry_roles[entry_count++] = role;
}

static void read_settings(void)
{
    char trigger[NAME_SIZE];
    char start[NAME_SIZE];
    char stop[NAME_SIZE];
    settings_read_text(RUN_VARIABLE_TRIGGER, trigger, sizeof trigger);
    settings_read_text(RUN_VARIABLE_START, start, sizeof start);
    settings_read_text(RUN_VARIABLE_STOP, stop, sizeof stop);

    Buffer name = BUFFER_OVER(span_name);
    if (trigger[0] != '\0') {
        buffer_add_text(&name, trigger);
        add_entries(trigger, ROLE_TRIGGER);
    } else if (start[0] != '\0' || stop[0] != '\0') {
        buffer_add_text(&name, start);
        buffer_add_text(&name, "..");
        buffer_add_text(&name, stop);
        add_entries(start, ROLE_START);
        add_entries(stop, ROLE_STOP);
        starts_inside = start[0] == '\0' && is_found;
    }
}

static void release(WatchedThread *thread)
{
    for (size_t i = 0; i < MOST_ENTRIES; i++)
        kept_event_close(&thread->entries[i].event);
    kept_event_close(&thread->exit.event);
    slot_release(&thread->slot);
}

static void begin_process(void)
{
    if (!identity()->is_fork)
        read_settings();
    if (span_name[0] == '\0')
        return;

    /* A child's copies of the descriptors would still be the parent's breakpoints. */
    for (Slot *slot = slot_pool_first(&threads); slot != NULL; slot = slot->next)
        release((WatchedThread *)slot);
    own = NULL;

    /* A child that is forked within the span is within it too. */
    trigger_time_reset(span_name, is_found,
                       identity()->is_fork ? trigger_time_is_open() : starts_inside);
    shared_signal_install();
}

static void set_breakpoint(Breakpoint *breakpoint, uintptr_t address, bool is_enabled)
{
    *breakpoint = (Breakpoint){.address = address};
    if (!ARCH_HAS_TRIGGERS) {
        notices_add(CAPTURE_NOTICE_NO_BREAKPOINT, span_name,
                    N_("triggers need an x86-64 processor"));
        return;
    }

    *breakpoint = (Breakpoint){.address = address};
    int error = kept_event_take(&breakpoint->event, kernel_breakpoint_open(address, is_enabled));
    if (error == 0 && !shared_signal_send_for(breakpoint->event.descriptor))
        error = EAGAIN;
    if (error != 0)
        notices_add(CAPTURE_NOTICE_NO_BREAKPOINT, span_name, kernel_event_explain(error));
}

static void begin_thread(void)
{
    WatchedThread *thread = entry_count > 0 ? (WatchedThread *)slot_pool_take(&threads) : NULL;
    if (thread == NULL)
        return;

    for (size_t i = 0; i < entry_count; i++)
        set_breakpoint(&thread->entries[i], entry_addresses[i], true);
    if (entry_roles[0] == ROLE_TRIGGER)
        set_breakpoint(&thread->exit,
                       own_call.is_open ? own_call.return_address : entry_addresses[0],
                       own_call.is_open);
    own = thread;
}

static void note_loss_unless(bool is_kept)
{
    if (!is_kept)
        notices_add(CAPTURE_NOTICE_NO_BREAKPOINT, span_name,
                    N_("the program has closed the descriptors of the breakpoints"));
}

static void enable_entries(bool is_enabled)
{
    for (size_t i = 0; i < entry_count; i++)
        note_loss_unless(
            kept_event_control(&own->entries[i].event,
                               is_enabled ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0));
}

static void close_call(void)
{
    own_call.is_open = false;
    trigger_time_leave();
    kept_event_control(&own->exit.event, PERF_EVENT_IOC_DISABLE, 0);
    enable_entries(true);
}

/* An exception or a longjmp leaves the function without passing its return address. The caller's
 * next call then overwrites that address. */
static bool has_left_call(const ucontext_t *context)
{
    FrameState state;
    frame_state_init(&state, context);
    uintptr_t stack_pointer = state.registers[ARCH_STACK_POINTER];
    uintptr_t stored = 0;

    if (stack_pointer > own_call.stack_after_return ||
        (stack_pointer == own_call.stack_after_return &&
         state.registers[ARCH_PROGRAM_COUNTER] == own_call.return_address))
        return true;
    return own_call.return_slot != 0 &&
           (!frame_state_read(&state, own_call.return_slot, &stored) ||
            stored != own_call.return_address || stack_pointer > own_call.return_slot);
}

static void on_trigger_entry(const ucontext_t *context, uintptr_t stack_pointer)
{
    Call call = {true, arch_return_address_at_entry(context),
                 arch_stack_pointer_after_return(context)};
    call.return_slot = call.stack_after_return != stack_pointer ? stack_pointer : 0;

    /* Each hit costs microseconds, which a recursion would pay millions of times. */
    if (own_call.is_open && call.stack_after_return < own_call.stack_after_return) {
        enable_entries(false);
        return;
    }
    if (own_call.is_open)
        close_call();

    struct perf_event_attr moved = kernel_breakpoint_attributes(call.return_address, true);
    note_loss_unless(
        kept_event_control(&own->exit.event, PERF_EVENT_IOC_MODIFY_ATTRIBUTES, &moved));
    own_call = call;
    trigger_time_enter();
}

/* A timer's signal can find the thread at a breakpoint that it has not hit yet, or take the place
 * of the breakpoint's own signal. */
static bool is_hit(Breakpoint *breakpoint, uintptr_t program_counter)
{
    uint64_t hits = 0;
    if (program_counter != breakpoint->address || !kept_event_read(&breakpoint->event, &hits) ||
        hits == breakpoint->seen_hits)
        return false;
    breakpoint->seen_hits = hits;
    return true;
}

static void on_signal(const siginfo_t *info, const ucontext_t *context)
{
    if (own == NULL)
        return;

    uintptr_t registers[ARCH_REGISTER_COUNT];
    arch_read_registers(context, registers);
    if (own_call.is_open && has_left_call(context))
        close_call();

    for (size_t i = 0; i < entry_count; i++) {
        if (!is_hit(&own->entries[i], registers[ARCH_PROGRAM_COUNTER]))
            continue;
        if (entry_roles[i] == ROLE_TRIGGER)
            on_trigger_entry(context, registers[ARCH_STACK_POINTER]);
        else if (entry_roles[i] == ROLE_START)
            trigger_time_start();
        else
            trigger_time_stop();
    }
}

static void end_thread(void)
{
    WatchedThread *thread = own;
    uint64_t hits = 0;
    if (thread == NULL)
        return;

    own = NULL;
    if (thread->entries[0].event.id != 0)
        note_loss_unless(kept_event_read(&thread->entries[0].event, &hits));
    if (own_call.is_open)
        trigger_time_leave();
    own_call.is_open = false;
    release(thread);
}

static void write_totals(TotalsOutput *output)
{
    if (span_name[0] != '\0')
        trigger_time_write(output);
}

const Collector trigger_collector = {
    .begin_process = begin_process,
    .begin_thread = begin_thread,
    .end_thread = end_thread,
    .on_signal = on_signal,
    .write_totals = write_totals,
};
