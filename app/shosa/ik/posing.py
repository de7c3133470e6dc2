"""From rows of channels to characters' joints in the world."""

import numpy as np

from shosa.ik.arm_placing import place_arms
from shosa.ik.fitting import fit
from shosa.ik.last_limits import hold
from shosa.motion.intrinsics import prefetch
from shosa.motion.jit import Array, frame_kernel
from shosa.motion.skeleton import BONE_COUNT

PLACING, LIMITING = 1, 2  # hands that reach are solved between the two
WHOLLY = PLACING | LIMITING
EVERY_BONE = (1 << BONE_COUNT) - 1


@frame_kernel
def pose(
    builds: Array,
    base_poses: Array,
    rows: Array,
    rotations: Array,
    positions: Array,
    orientations: Array,
    rest: Array,
    first: int,
    end: int,
    stages: int,
) -> None:
    """Pose some of the bodies. Placing adds `rest` and the base poses' angles to their `rows`."""
    for agent in range(first, end):
        build, base_pose, row = builds[agent], base_poses[agent], rows[agent]
        if not build.present:
            continue
        local, placed, turned = rotations[agent], positions[agent], orientations[agent]
        has_next, suspects = agent + 1 < end, EVERY_BONE
        if stages & PLACING:
            if has_next:
                prefetch(rows[agent + 1])
                prefetch(base_poses[agent + 1 : agent + 2])
            suspects = fit(build, rest, row, base_pose, local, placed, turned)
            if has_next:
                prefetch(builds[agent + 1 : agent + 2])
                prefetch(rotations[agent + 1])
            suspects |= place_arms(build, row, base_pose, local, placed, turned)
        if stages & LIMITING:
            if has_next:
                prefetch(positions[agent + 1])
                prefetch(orientations[agent + 1])
            hold(build, base_pose, suspects, local, placed, turned)


def posed(builds: Array, base_poses: Array, rows: Array, rest: Array) -> tuple[Array, Array]:
    """The positions and orientations of bodies that are on no stage."""
    bones = [np.zeros((len(rows), BONE_COUNT, width)) for width in (4, 3, 4)]
    pose(builds, base_poses, rows, bones[0], bones[1], bones[2], rest, 0, len(rows), WHOLLY)
    return bones[1], bones[2]
