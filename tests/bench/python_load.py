"""A call-heavy script with stacks of about a dozen functions, whose data does not fit the nearer caches.
Prints its CPU time, and the part that it lost to short interruptions, in microseconds."""

import time

SLICES = 4_000_000
SHORTEST_INTERRUPTION_NS = 3_000
LONGEST_INTERRUPTION_NS = 200_000  # A longer one is another process's turn.

data = bytearray(16 << 20)


def touch(index):
    data[index * 4099 * 64 % len(data)] = 1


def work():
    clock = time.perf_counter_ns
    lost = 0
    before = clock()
    for index in range(SLICES):
        touch(index)
        now = clock()
        if SHORTEST_INTERRUPTION_NS < now - before < LONGEST_INTERRUPTION_NS:
            lost += now - before
        before = now
    return lost


def call_through(depth, function):
    """Each caller is a function of its own, so that reading one is no help with the next."""
    for level in range(depth):
        names = {"callee": function}
        exec(compile(f"def level_{level}(): return callee()", f"/file_{level}.py", "exec"), names)
        function = names[f"level_{level}"]
    return function()


data[::4096] = bytes(len(data) // 4096)
start = time.thread_time_ns()
lost = call_through(8, work)
print((time.thread_time_ns() - start) // 1000, lost // 1000)
