/* Works out what a seccomp filter would do to the collector's system calls, without making them. */
#pragma once

#include <linux/filter.h>
#include <stdbool.h>

/* From the mildest to the worst. */
typedef enum {
    SECCOMP_ALLOWS,
    SECCOMP_REFUSES,
    SECCOMP_KILLS,
} SeccompVerdict;

/* The worst that can happen to a call, whatever its arguments. The kernel may yet find the filter
 * invalid. */
SeccompVerdict seccomp_filter_judge(const struct sock_fprog *filter, long call);
