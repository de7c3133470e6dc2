"""Has the solver take one agent's hands to the blend of their goals."""

from shosa.hands.leads import ask
from shosa.ik.arm_placing import rest_hand
from shosa.ik.lap import resting_low
from shosa.ik.reach import pose
from shosa.motion.jit import Array, frame_kernel


@frame_kernel
def solve(
    arms: tuple[Array, Array],
    chains: Array,
    builds: Array,
    blocks: Array,
    base_poses: Array,
    rows: Array,
    rotations: Array,
    positions: Array,
    orientations: Array,
    agent: int,
    time: float,
) -> None:
    """`arms` are the leads of each. `chains` and `builds` have one row, which is this agent's."""
    chain, base_pose = chains[0], base_poses[agent]
    for side in range(2):
        ask(chain, side, arms[side], base_pose, time)
    if chain.weights[0] != 0 or chain.weights[1] != 0:
        local, placed, turned = rotations[agent], positions[agent], orientations[agent]
        pose.reach(chain, builds[0], blocks, base_pose, rows[agent], local, placed, turned)
        for side in range(2):  # the trunk has moved, so a free hand is laid on its thigh again
            share = (
                resting_low(side, base_pose) * chain.weights[1 - side] * (1 - chain.weights[side])
            )
            if share != 0:
                rest_hand(builds[0], side, rows[agent], share, local, placed, turned)
