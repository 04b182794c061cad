"""Run as: scenarios.py NAME. Those that call native code want libkernels.so in the folder."""

import ctypes
import gc
import sys
import time

from work import report, turns


def spin(name="spin", seconds=0.1):
    for count in turns(name, seconds):
        for i in range(count):
            i * i % 7


def kernels():
    return ctypes.CDLL("./libkernels.so")


class Matrix:
    def __matmul__(self, callback):
        kernels().native_apply(ctypes.CFUNCTYPE(None)(callback))


def leaf():
    kernels().native_work(ctypes.c_double(0.1))


def key(_):
    leaf()


def called_back():
    sorted([0], key=key)


def callbacks():
    # A rare operator, which a build that is optimised by profile keeps apart from the others.
    Matrix() @ called_back


def parallel():
    kernels().native_parallel(ctypes.c_double(0.1))


def split():
    library = kernels()
    spin() or library.native_work(ctypes.c_double(0.3))


def children():
    import multiprocessing

    for method in "fork", "spawn":
        child = multiprocessing.get_context(method).Process(target=spin, args=(method, 0.15))
        child.start()
        child.join()


def imports():
    import slow_module  # noqa: F401

    spin()


def descend(depth):
    return descend(depth - 1) if depth > 0 else spin()


def deep():
    sys.setrecursionlimit(10000)
    descend(int(sys.argv[2]))


def reuse():
    """Each function is freed before the next is made, and so tends to leave it its address."""
    for number in range(6):
        names = {"turns": turns}
        name = f"made_{number}"
        text = f"def {name}():\n for n in turns('{name}', 0.05):\n  for i in range(n): i * i % 7\n"
        exec(compile(text, f"/file_{number}", "exec"), names)
        names.pop(name)()


def nap():
    start = time.monotonic()
    time.sleep(0.4)
    report("nap", time.monotonic() - start)


def holder():
    spin("holder", 0.6)


def waiter(thread):
    while thread.is_alive():
        time.sleep(0.0001)


def waits():
    """The waiter gives the GIL up at once, and gets it back only after the switch interval."""
    import threading

    nap()
    sys.setswitchinterval(0.1)
    thread = threading.Thread(target=holder)
    thread.start()
    waiter(thread)


def churn():
    """Frames and code objects come and go as fast as they can, also while the process ends."""
    import threading

    def throw(depth):
        if depth == 0:
            raise KeyError
        return list(map(throw, [depth - 1]))

    def count(depth):
        yield depth
        if depth > 0:
            yield from count(depth - 1)

    def change(until):
        while time.thread_time() < until:
            try:
                throw(20)
            except KeyError:
                sum(count(20))
            eval("(lambda: [x for x in range(3)])()")
            gc.collect(0)

    # Python 3.10 crashes by itself if a daemon thread wakes after it has finished.
    outlives = sys.version_info[:2] != (3, 10)
    for _ in range(2):
        threading.Thread(target=change, args=(1e9 if outlives else 0.15,), daemon=outlives).start()
    change(time.thread_time() + 0.15)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
