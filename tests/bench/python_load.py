"""A call-heavy script with stacks of about a dozen functions, whose data does not fit the nearer
caches. Prints its CPU time in microseconds. The argument is about the seconds to work for."""

import sys
import time

TURNS = int(8_000_000 * float(sys.argv[1] if len(sys.argv) > 1 else 0.5))

data = bytearray(16 << 20)


def touch(index):
    data[index * 4099 * 64 % len(data)] = 1


def work():
    for index in range(TURNS):
        touch(index)


def call_through(depth, function):
    """Each caller is a function of its own, so that reading one is no help with the next."""
    for level in range(depth):
        names = {"callee": function}
        exec(compile(f"def level_{level}(): return callee()", f"/file_{level}.py", "exec"), names)
        function = names[f"level_{level}"]
    return function()


data[::4096] = bytes(len(data) // 4096)
start = time.thread_time_ns()
call_through(8, work)
print((time.thread_time_ns() - start) // 1000)
