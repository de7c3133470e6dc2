"""Draws a pose as a silhouette, and describes any silhouette in the same few numbers."""

import math

import numpy as np

from shosa.motion.jit import Array, jitable, kernel

CANVAS, PIXEL = 64, 0.04  # pixels along a side, and metres
CELLS, SPREAD = 12, 2.1  # along a side of the grid, which reaches so many radii from the centroid
ACROSS, DOWN, RADIUS, GRID = range(4)  # the centroid, the radius of gyration, and then the cells
WIDTH = GRID + CELLS * CELLS

# Each is a capsule: two of the joints in `tracks`, how far past the second it goes, and its radius.
TRUNK = [(0, 1, 0, 0.12), (1, 2, 0, 0.06), (3, 4, 0, 0.06), (3, 9, 0, 0.06), (4, 10, 0, 0.06)]
HEAD = [(2, 2, 0, 0.11)]
ARMS = [(3, 5, 0, 0.052), (4, 6, 0, 0.052), (5, 7, 0.45, 0.042), (6, 8, 0.45, 0.042)]
LEGS = [(9, 11, 0, 0.08), (10, 12, 0, 0.08), (11, 13, 0, 0.058), (12, 14, 0, 0.058)]
FEET = [(13, 15, 0.3, 0.04), (14, 16, 0.3, 0.04)]
SKIRT = [
    (11, 12, 0, 0.1),
    (9, 12, 0, 0.08),
    (10, 11, 0, 0.08),
    (11, 14, 0, 0.05),
    (12, 13, 0, 0.05),
]


def figure(trunk: float = 1, head: float = 1, limbs: float = 1, *, skirt: bool = False) -> Array:
    """The capsules of a body whose parts are so many times as thick as usual."""
    parts = (TRUNK, trunk), (HEAD, head), (ARMS + LEGS + FEET, limbs), (SKIRT * skirt, 1)
    return np.array([(*ends, radius * by) for part, by in parts for *ends, radius in part], float)


def projected(points: Array, yaw: Array | float, pitch: Array | float) -> Array:
    """(n, joints, 3) metres across, down and nearer, for a camera that stands toward `yaw`."""
    yaw, pitch = np.asarray(yaw)[..., None], np.asarray(pitch)[..., None]
    x, y, z = np.moveaxis(points, -1, 0)
    nearer = x * np.sin(yaw) + z * np.cos(yaw)
    down = nearer * np.sin(pitch) - y * np.cos(pitch)
    return np.stack([x * np.cos(yaw) - z * np.sin(yaw), down, nearer], axis=-1)


def describe_poses(joints: Array, capsules: Array) -> tuple[Array, Array]:
    """(n, WIDTH) in metres, of `projected` joints; and the last one's picture."""
    corners = (joints.max(axis=1) + joints.min(axis=1))[:, :2] / 2 - CANVAS * PIXEL / 2
    pixels = np.ascontiguousarray((joints[..., :2] - corners[:, None]) / PIXEL, float)
    out, mask = np.zeros((len(joints), WIDTH)), np.zeros((CANVAS, CANVAS), np.uint8)
    _describe_all(pixels, capsules, mask, out)
    out[:, :GRID] *= PIXEL
    out[:, :RADIUS] += corners
    return out, mask


def describe_mask(mask: Array) -> Array:
    """(WIDTH,) in pixels, of a picture in which the body is not 0."""
    out = np.zeros((1, WIDTH))
    _describe_all(np.zeros((1, 0, 2)), np.zeros((0, 4)), np.array(mask, np.uint8, order="C"), out)
    return np.asarray(out[0])


@kernel
def _describe_all(pixels: Array, capsules: Array, mask: Array, out: Array) -> None:
    for pose in range(len(out)):
        if len(capsules):
            _draw(pixels[pose], capsules, mask)
        _describe(mask, out[pose])


@jitable
def _draw(joints: Array, capsules: Array, mask: Array) -> None:
    for row in range(CANVAS):
        for column in range(CANVAS):
            mask[row, column] = 0
    for n in range(len(capsules)):
        first, second, radius = int(capsules[n, 0]), int(capsules[n, 1]), capsules[n, 3] / PIXEL
        x, y, length = joints[first, 0], joints[first, 1], 1 + capsules[n, 2]
        dx, dy = (joints[second, 0] - x) * length, (joints[second, 1] - y) * length
        inverse = 1 / (dx * dx + dy * dy + 1e-9)
        left, right = int(x + min(dx, 0.0) - radius), int(x + max(dx, 0.0) + radius)
        top, bottom = int(y + min(dy, 0.0) - radius), int(y + max(dy, 0.0) + radius)
        for row in range(max(top, 0), min(bottom + 1, CANVAS)):
            for column in range(max(left, 0), min(right + 1, CANVAS)):
                along = min(max(((column - x) * dx + (row - y) * dy) * inverse, 0.0), 1.0)
                u, v = column - x - along * dx, row - y - along * dy
                if u * u + v * v < radius * radius:
                    mask[row, column] = 255


@jitable
def _describe(mask: Array, out: Array) -> None:
    """Each cell has the root of its share of the area, so that a thin arm counts beside a trunk."""
    area = x = y = squares = 0.0
    for row in range(mask.shape[0]):
        for column in range(mask.shape[1]):
            if mask[row, column]:
                area, x, y = area + 1, x + column, y + row
                squares += column * column + row * row
    area = max(area, 1.0)
    x, y = x / area, y / area
    radius = math.sqrt(max(squares / area - x * x - y * y, 1.0))
    out[ACROSS], out[DOWN], out[RADIUS] = x, y, radius
    middle, zoom = (CELLS - 1) / 2, (CELLS - 1) / (2 * SPREAD * radius)
    for row in range(mask.shape[0]):
        for column in range(mask.shape[1]):
            if mask[row, column]:
                u = min(max(middle + (column - x) * zoom, 0.0), CELLS - 1.001)
                v = min(max(middle + (row - y) * zoom, 0.0), CELLS - 1.001)
                cell, u, v = GRID + int(v) * CELLS + int(u), u - int(u), v - int(v)
                out[cell] += (1 - u) * (1 - v)
                out[cell + 1] += u * (1 - v)
                out[cell + CELLS] += (1 - u) * v
                out[cell + CELLS + 1] += u * v
    for cell in range(GRID, WIDTH):
        out[cell] = math.sqrt(out[cell] / area)
