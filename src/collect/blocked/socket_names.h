/* Finds a socket's address in the kernel's tables. For the writer thread. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* As "tcp 10.0.0.7:5432": the other end or, without one, its own. A local socket goes by its path.
 * Empty if there is neither. */
void socket_name_of(uint64_t inode, char *name, size_t capacity);
