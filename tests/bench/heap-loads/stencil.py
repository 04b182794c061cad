"""Diffusion with numpy, whose every operation allocates an array of 8 MB."""

import numpy as np

field = np.random.default_rng(1).random((1000, 1000))
snapshots = []
for step in range(200):
    around = np.roll(field, 1, 0) + np.roll(field, -1, 0)
    around = around + np.roll(field, 1, 1) + np.roll(field, -1, 1)
    field = field + 0.2 * (around - 4 * field)
    if step % 40 == 0:
        snapshots.append(field.astype(np.float32))
print(field.mean(), len(snapshots))
