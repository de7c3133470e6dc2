"""Reads and runs Shosa's own small networks, which the scripts in `benchmarks` train."""

import functools
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from shosa.motion.jit import Array

Layer = tuple[Array, Array]  # weights and biases


@functools.cache
def layers_in(path: Path) -> list[Layer]:
    with np.load(path) as file:
        arrays = [file[name].astype(np.float32) for name in file.files]
    return list(zip(arrays[::2], arrays[1::2], strict=True))


def convolved(maps: Array, layers: list[Layer], strides: tuple[int, ...]) -> Array:
    """(rows, columns, n) through a 3 x 3 layer for each stride. One of 1 adds to its input."""
    for (weights, biases), stride in zip(layers, strides, strict=False):
        padded = np.pad(maps, [(1, 1), (1, 1), (0, 0)])
        windows = sliding_window_view(padded, weights.shape[:3])[::stride, ::stride, 0]
        made = np.maximum(np.tensordot(windows, weights, 3) + biases, 0)
        maps = maps + made if stride == 1 else made
    return maps
