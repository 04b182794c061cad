#pragma once

#include <sys/resource.h>
#include <sys/types.h>

/* Before the program sets a limit. `limit` is the program's pointer, and may lead nowhere. */
void resource_limits_prepare(pid_t pid, int resource, const struct rlimit *limit);
