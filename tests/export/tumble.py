"""A motion that is hard to write down: every joint swings widely, and the hips go right round."""

import numpy as np
from scipy.spatial.transform import Rotation

from shosa.motion.skeleton import BONE_COUNT, PARENTS

FRAMES = 61


def tumble():
    """The hips (frames, 3), and local rotations (frames, 55, 4) with signs at random."""
    rng, share = np.random.default_rng(1), np.linspace(0, 1, FRAMES)[:, None]
    vectors = np.sin(2 * np.pi * share)[..., None] * rng.uniform(-1.2, 1.2, (BONE_COUNT, 3))
    vectors[:, 0] = share * (0, 2 * np.pi, 0)
    rotations = Rotation.from_rotvec(vectors.reshape(-1, 3)).as_quat().reshape(FRAMES, -1, 4)
    return (3, 0.9, -2) + share * (1, 0.1, 4), rotations * rng.choice([-1, 1], (FRAMES, 55, 1))


def joints(skeleton, hips, rotations):
    """(frames, 55, 3) by scipy."""
    places, turns = [hips], [Rotation.from_quat(rotations[:, 0])]
    for bone, parent in list(enumerate(PARENTS))[1:]:
        places.append(places[parent] + turns[parent].apply(skeleton.offsets[bone]))
        turns.append(turns[parent] * Rotation.from_quat(rotations[:, bone]))
    return np.stack(places, axis=1)
