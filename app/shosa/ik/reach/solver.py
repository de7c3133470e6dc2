"""Finds the freedoms, by damped Gauss-Newton steps from the pose as it is.

Nothing is kept from frame to frame, and the steps fade out as they grow small, never stopping
short. So the answer is a smooth function of the pose and the goals.
"""

import math

import numpy as np

from shosa.ik import clearance
from shosa.ik.reach import tasks
from shosa.ik.reach.chain import (
    BEND,
    FREEDOMS,
    HIP_BEND,
    HIP_TWIST,
    LIFT,
    SHRUG,
    SWIVEL,
    TILT,
    TRUNK_FREEDOMS,
    add_arm_mass,
    close_arm,
    place_trunk,
    start_mass,
)
from shosa.motion import cholesky, quat, smooth, vec
from shosa.motion.jit import Array, Record, jitable
from shosa.motion.skeleton import HIPS, SHOULDER, SPINE, UPPER_ARM, UPPER_CHEST

MOST_STEPS = 30
SMALL_STEP = (2e-6, 2e-5)  # the length of a step that is the last, and of one that slows none
REMEMBERED = 0.02  # of the last squared length, since one step may be short by chance
SPENT = 0.1  # of a full step, about which what is left of one goes to nothing
_TRUNK = (  # the least, the most, the stiffness, and the lever by which a pull damps it
    (-0.07, 0.07, 500.0, 1.0),
    (-0.62, 0.001, 38.0, 1.0),
    (-0.16, 0.03, 350.0, 1.0),
    (-0.05, 1.10, 9.5, 0.5),
    (-0.40, 0.40, 14.0, 0.3),
    (-0.15, 0.85, 14.0, 0.4),
    (-0.75, 0.75, 4.5, 0.25),
    (-0.50, 0.50, 12.0, 0.4),
)
_ARM = ((-0.25, 0.35, 4.0, 0.13), (-0.15, 0.25, 7.0, 0.13), (-0.85, 1.0, 1.0, 0.02))
LOWS, HIGHS, STIFFNESS, LEVERS = np.array([*_TRUNK, *_ARM, *_ARM]).T.copy()
WALL = 0.08  # how early a joint feels its limits
ELBOW_OUT = 0.65  # radians from hanging, where no lesser task moves it
RAISED_LIFT = 0.3  # radians of the collarbone, for a goal overhead
WALKING_RANGE = 0.15  # of the trunk's, that is left while it walks
MIDDLE = (0.65, -0.15, 0.745)  # of the directions in which a left arm can reach
ROUND, FURTHEST_BEHIND = (-0.22, -0.6), 1.6  # cosines over which an aim is drawn in; trunks
EDGE, ROUNDING = -0.4, 0.15  # the cosine from that, of the furthest direction round the back
GIVING_UP = (-0.52, -1.0)  # cosines over which an aim is given up, for a place beside the body
BESIDE = (0.5, -0.8, -0.35)  # trunks from the shoulder
DETOUR = 3.2  # trunks ahead, so that it gets there round the chest and not through it
IN_FRONT = (-0.85, -0.3)  # cosines over which that sets in
SKIN = -0.03  # m; with the softness of `clearance`, an aim gives only as it touches the body


@jitable
def set_ranges(chain: Record, row: Array, stature: float) -> None:
    """What the gesture in `row` has used of a joint's range is not there to be used again."""
    for freedom in range(FREEDOMS):
        used, size = 0.0, 1.0
        if freedom < HIP_BEND:
            size = stature
        elif freedom <= HIP_TWIST:
            used = row[freedom - HIP_BEND]
        elif freedom <= TILT:
            for bone in range(SPINE, UPPER_CHEST + 1):
                used += row[3 * bone + freedom - BEND]
        if freedom < TRUNK_FREEDOMS:
            size *= 1 - (1 - WALKING_RANGE) * chain.walking
        chain.lows[freedom] = -size * (smooth.ramp(used - LOWS[freedom], 0.01) + 1e-3)
        chain.highs[freedom] = size * (smooth.ramp(HIGHS[freedom] - used, 0.01) + 1e-3)
        chain.x[freedom] = chain.bias[freedom] = 0.0


@jitable
def take_aim(chain: Record, build: Record, side: int) -> None:
    """Keep a goal out of the body, and bring one that is behind the back round to the side."""
    placed, turned, goal = chain.positions, chain.orientations, vec.load(chain.goals, side)
    socket, sign = vec.load(placed, UPPER_ARM[side]), 1 - 2 * side
    way, chest = vec.sub(goal, socket), quat.load(turned, UPPER_CHEST)
    along = vec.scale(way, 1 / math.sqrt(vec.dot(way, way) + 1e-3))
    x = quat.rotate(quat.inverse(chest), along)[0]
    middle = quat.rotate(chest, (MIDDLE[0] * sign, MIDDLE[1], MIDDLE[2]))
    facing, trunk = vec.dot(along, middle), vec.length(vec.sub(vec.load(placed, int(HIPS)), socket))
    if facing < EDGE + ROUNDING:  # the nearest point at the edge of its range
        edge = EDGE + smooth.ramp(facing - EDGE, ROUNDING)
        way = vec.sub(way, vec.scale(middle, vec.dot(way, middle) * (1 - edge / facing)))
    excess = smooth.ramp(vec.length(way) - FURTHEST_BEHIND * trunk, 0.1)
    way = vec.sub(way, vec.scale(vec.unit(way), excess * smooth.ease(facing, ROUND[0], ROUND[1])))
    lost = smooth.ease(facing, GIVING_UP[0], GIVING_UP[1])
    ahead = (
        DETOUR * smooth.ease(facing, IN_FRONT[0], IN_FRONT[1]) * smooth.ease(x * sign, 0.2, -0.5)
    )
    beside = quat.rotate(chest, (BESIDE[0] * sign, BESIDE[1], BESIDE[2] + ahead))
    goal = vec.add(socket, vec.add(vec.scale(way, 1 - lost), vec.scale(beside, lost * trunk)))
    depth, out = clearance.from_trunk(build, goal, SKIN, placed, turned)
    goal = vec.add(goal, vec.scale(out, depth))
    depth, out = clearance.from_head(build, goal, SKIN, placed, turned)
    vec.store(chain.aims, side, vec.add(goal, vec.scale(out, depth)))
    chain.bias[SWIVEL[side]] = ELBOW_OUT
    if vec.length(vec.load(chain.offsets, SHOULDER[side])) > 0:
        chain.bias[LIFT[side]] = RAISED_LIFT * smooth.ease(along[1], -0.3, 1.1)
    else:  # it has no collarbone
        for freedom in (SHRUG[side], LIFT[side]):
            chain.lows[freedom], chain.highs[freedom] = -1e-3, 1e-3


@jitable
def solve(chain: Record, build: Record, blocks: Array) -> None:
    """Fill `x` for the arms that are `active`."""
    for i in range(FREEDOMS):
        chain.x[i] = 0.0
    going, squared = 1.0, 0.0
    for _ in range(MOST_STEPS):
        for i in range(FREEDOMS):  # each joint is a spring that stiffens without end at its limits
            x, low, high = chain.x[i], chain.lows[i], chain.highs[i]
            above, below = high / (high - x), low / (low - x)
            wall = WALL * STIFFNESS[i] * (high - low)
            chain.gradient[i] = STIFFNESS[i] * x + wall * (above - below)
            for j in range(FREEDOMS):
                chain.hessian[i, j] = 0.0
            chain.hessian[i, i] = STIFFNESS[i] + wall * (above * above / high - below * below / low)
        place_trunk(chain)
        start_mass(chain)
        force = 0.0
        for side in range(2):
            if chain.active[side] != 0:
                along, distance, length = close_arm(chain, side)
                force += tasks.bring_shoulder(chain, side, along, distance, length)
                force += tasks.keep_clear(chain, build, blocks, side)
                tasks.sag(chain, side)
                add_arm_mass(chain, side)
        tasks.balance(chain)
        for i in range(FREEDOMS):
            chain.hessian[i, i] += force * LEVERS[i]
        cholesky.solve_in_place(chain.hessian, chain.gradient)
        squared *= REMEMBERED
        for i in range(FREEDOMS):  # a step slows toward a limit, and never gets there
            step = -chain.gradient[i]
            gap = 0.7 * ((chain.highs[i] if step > 0 else chain.lows[i]) - chain.x[i])
            far = step / gap
            far += far * far * far / 6  # its sinh, nearly, so that this is its tanh
            chain.x[i] += going * gap * far / math.sqrt(1 + far * far)
            squared += step * step
        going *= smooth.ease(math.sqrt(squared), SMALL_STEP[0], SMALL_STEP[1])
        going = smooth.ramp(going - SPENT, SPENT) / (1 - SPENT)
        if going == 0:
            break
