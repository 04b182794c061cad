/* Wraps C++'s new and delete, for an allocator that has its own, as jemalloc and tcmalloc do. */
#pragma once

/* At the start of a program. Any other `new` calls malloc, and then the wrappers withdraw. */
void new_wrappers_prepare(void);
