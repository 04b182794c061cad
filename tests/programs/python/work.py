"""Work whose cost is known. Each piece prints its name and the CPU time that it took."""

import os
import time


def report(name, seconds):
    os.write(1, f"{name} {seconds}\n".encode())


def turns(name, seconds):
    """Yields numbers of turns until the thread has worked for so long. Each reading of the clock
    lets the scheduler switch threads between two ticks, so there are few."""
    taken = 0.0
    count = 2000
    while taken < seconds:
        start = time.thread_time()
        yield count
        last = max(time.thread_time() - start, 1e-5)
        taken += last
        count = max(2000, min(10 * count, int(count * (seconds - taken) / last / 2)))
    report(name, taken)
