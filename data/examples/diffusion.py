"""Heat spreads over a plate, and the hot cells are counted.

    vmon -o run python3 diffusion.py
    cprof --view source --routine main run

step() works on whole arrays, so its time is numpy's. count_hot() loops in Python, and takes about
as long although it runs a quarter as often. With --whole-arrays, numpy counts too.
"""

import sys

import numpy as np
from numpy.typing import NDArray

Grid = NDArray[np.float64]

SIZE = 600
STEPS = 300
STEPS_PER_COUNT = 4
HOT = 50.0


def step(grid: Grid) -> None:
    around = grid[:-2, 1:-1] + grid[2:, 1:-1] + grid[1:-1, :-2] + grid[1:-1, 2:]
    grid[1:-1, 1:-1] = 0.25 * around


def count_hot(grid: Grid) -> int:
    count = 0
    for row in grid:
        for cell in row:
            if cell > HOT:
                count += 1
    return count


def count_hot_at_once(grid: Grid) -> int:
    return int(np.count_nonzero(grid > HOT))


def main() -> None:
    count = count_hot_at_once if "--whole-arrays" in sys.argv else count_hot
    grid = np.zeros((SIZE, SIZE))
    grid[0, :] = 100.0

    for number in range(1, STEPS + 1):
        step(grid)
        if number % STEPS_PER_COUNT == 0:
            print(number, count(grid))


if __name__ == "__main__":
    main()
