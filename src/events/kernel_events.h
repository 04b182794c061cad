/* The events that perf_event_open knows on every processor, under perf's names for them. */
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name;
    const char *description;
    uint32_t type;
    uint32_t config;
    uint64_t usual_threshold;
    bool is_time;      /* It counts nanoseconds. */
    bool is_fault;     /* Each one is a first touch of a page. */
    bool is_in_kernel; /* So it can only be counted, and only with privilege. */
} KernelEvent;

/* Ended by one without a name. */
extern const KernelEvent kernel_events[];

/* In any letter case, and with _ for -. NULL if there is none. */
const KernelEvent *kernel_event_named(const char *name);

/* These open an event of the calling thread, and return a descriptor that closes on exec, or a
 * negated error number. They keep errno. A period of 0 only counts. */
int kernel_event_open(const KernelEvent *event, uint64_t period);
int kernel_event_open_like(const struct perf_event_attr *model, uint64_t period);
int kernel_breakpoint_open(uintptr_t address, bool is_enabled);

/* What reading the descriptor of kernel_event_open() gives. */
typedef struct {
    uint64_t count;
    uint64_t enabled_ns;
    uint64_t running_ns;
} KernelEventReading;

/* With more events than counters, the kernel has them take turns. */
bool kernel_event_was_multiplexed(const KernelEventReading *reading);

/* What PERF_EVENT_IOC_MODIFY_ATTRIBUTES takes to move a breakpoint. */
struct perf_event_attr kernel_breakpoint_attributes(uintptr_t address, bool is_enabled);

/* Why opening failed, in English. */
const char *kernel_event_explain(int error_number);

/* What kernel_event_open() asks the kernel for. */
struct perf_event_attr kernel_event_attributes(const KernelEvent *event, uint64_t period);
