/* Sees the system calls behind C's streams.
 *
 * glibc's streams call read and write directly, where no wrapper can come between, and wrapping the
 * hundred functions above them would miss the inlined ones. But every stream on a file goes through
 * one of two tables of functions, so three entries in each are replaced. If that cannot be done,
 * the streams' I/O shows as a remainder. */
#pragma once

/* Harmless after the first call. */
void stdio_hooks_install(void);
