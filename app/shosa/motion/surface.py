"""The ground as kernels read it. A place on the floor is z + ix."""

import cmath
import math

import numpy as np

from shosa.motion.ground import SEAM, Ground
from shosa.motion.jit import Array, jitable, record_type

PATCH = record_type(
    centre=np.complex128,
    ahead=np.complex128,
    half_depth=np.float64,
    half_width=np.float64,
    front=np.float64,  # these three as in a Slab
    back=np.float64,
    treads=np.int64,
    barred=np.bool_,  # it is a hole or an obstacle, and has no height
)


def patches_of(ground: Ground) -> Array:
    """The slabs, and then the obstacles."""
    raised = [(*slab, False) for slab in ground.slabs]
    barred = [(*obstacle, 0.0, 0.0, 0, True) for obstacle in ground.obstacles]
    rows = [
        (complex(z, x), cmath.rect(1, facing), half_depth, half_width, *rest)
        for x, z, half_width, half_depth, facing, *rest in raised + barred
    ]
    return np.array(rows, PATCH)


@jitable
def surface(patches: Array, place: complex) -> tuple[float, complex, bool]:
    """The height and the grade at a place, and whether it is barred."""
    highest, grade, barred = 0.0, 0j, False
    for index in range(len(patches)):
        patch = patches[index]
        local = (place - patch.centre) * patch.ahead.conjugate()
        if abs(local.real) > patch.half_depth + SEAM or abs(local.imag) > patch.half_width + SEAM:
            continue
        barred |= patch.barred
        share, rise = min(max(0.5 - 0.5 * local.real / patch.half_depth, 0.0), 1.0), 0.0
        if patch.treads:
            share = max(math.ceil(share * patch.treads), 1) / patch.treads
        else:
            rise = (patch.front - patch.back) / (2.0 * patch.half_depth)
        height = patch.front + share * (patch.back - patch.front)
        if height > highest:
            highest, grade = height, patch.ahead * rise
    return highest, grade, barred
