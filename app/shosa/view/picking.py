"""What a ray hits. Each function gives the distance along it, or infinity for a miss."""

import math

import numpy as np

from shosa.motion.ground import Ground
from shosa.view.camera import Ray

FARTHEST = 200.0  # m; the floor beyond this is horizon
MARCH, LONGEST_MARCH = (
    600,
    60.0,
)  # points, and metres, of a ray that are tried against raised ground


def hit_floor(ray: Ray) -> float:
    height, fall = ray.origin[1], -ray.direction[1]
    return float(height / fall) if 0 < height < fall * FARTHEST else math.inf


def hit_ground(ray: Ray, ground: Ground) -> float:
    """The floor, or whatever is raised on it. Props and holes are looked through."""
    floor, fall = hit_floor(ray), -ray.direction[1]
    if not ground.slabs:
        return floor
    top = max(slab.back for slab in ground.slabs)
    near = max((ray.origin[1] - top) / fall, 0.0) if fall > 0 else 0.0
    far = min(floor, near + LONGEST_MARCH)
    for _ in range(2):
        distances = np.linspace(near, far, MARCH)
        points = ray.origin + distances[:, None] * ray.direction
        under = np.flatnonzero(points[:, 1] <= ground.heights(points[:, ::2]) + 1e-9)
        if not len(under):
            return floor
        near, far = distances[max(under[0] - 1, 0)], distances[under[0]]
    return float(far)


def hit_box(ray: Ray, low: np.ndarray, high: np.ndarray) -> float:
    """For a box that is square to the axes."""
    walls = (np.array([low, high]) - ray.origin) / np.where(ray.direction, ray.direction, 1e-12)
    enters, leaves = walls.min(axis=0).max(), walls.max(axis=0).min()
    return float(enters) if 0 < enters <= leaves else math.inf


def hit_triangles(ray: Ray, corners: np.ndarray) -> float:
    """The nearest of (n, 3, 3) triangles that face the ray, by Möller and Trumbore's test."""
    first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    offset = ray.origin - corners[:, 0]
    p, q = np.cross(ray.direction, second), np.cross(offset, first)
    area, u, v = np.vecdot(first, p), np.vecdot(offset, p), q @ ray.direction
    reach = np.vecdot(second, q)
    hit = (area > 1e-12) & (u >= 0) & (v >= 0) & (u + v <= area) & (reach > 0)
    return float(np.min(reach[hit] / area[hit], initial=math.inf))


def hit_capsules(ray: Ray, ends: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """(...) for capsules with `ends` (..., 2, 3): the hit on the ball of each nearest the ray."""
    relative = ends - ray.origin
    depths = relative @ ray.direction
    aside = relative - depths[..., None] * ray.direction
    start, run = aside[..., 0, :], aside[..., 1, :] - aside[..., 0, :]
    share = np.clip(-np.vecdot(start, run) / np.maximum(np.vecdot(run, run), 1e-12), 0, 1)
    nearest = start + share[..., None] * run
    inside = radii**2 - np.vecdot(nearest, nearest)
    depth = depths[..., 0] + share * (depths[..., 1] - depths[..., 0])
    return np.where((inside >= 0) & (depth > 0), depth - np.sqrt(np.abs(inside)), math.inf)
