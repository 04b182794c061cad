/* On a crowded CPU the writer thread would mostly get its turn just as another thread blocks, and
 * so find short waits too often. A thread with a short time slice is run as soon as it wakes. */
#pragma once

/* For the calling thread. It needs no privilege, and does nothing before Linux 6.12. */
void short_slice_ask(void);
