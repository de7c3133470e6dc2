"""The kernel that moves a body's extra joints: springs, colliders and constraints."""

import math

import numpy as np

from shosa.anim import panels, tubes
from shosa.anim.particles import (
    BEFORE,
    COASTED,
    NOW,
    WAKE,
    along,
    carried,
    clear,
    floor_under,
    tilt,
    vector,
    within,
)
from shosa.motion import quat, vec
from shosa.motion.jit import Array, Record, jitable, kernel, record_type
from shosa.motion.quat import Quat
from shosa.motion.skeleton import BONE_COUNT, HIPS
from shosa.motion.spring_rig import GROUND_TRACK, WORLD
from shosa.motion.vec import Vec3

TICK = 1 / 60  # s. The specification's drag ignores the time step, so the step is fixed.
TILT_DAMPING = 0.25  # keeps a particle's turn smooth where its line folds back or has no length

STIFF, BONE, CLOTH, PANEL, HANGER, ROTATION, ROLL, AIM = range(8)

_VECTOR = (np.float64, 3)
JOINT = record_type(  # as in `motion/spring_rig.py`
    kind=np.int64,
    parent=np.int64,
    point=_VECTOR,
    anchor_joint=np.int64,
    anchor=_VECTOR,
    stiffness=_VECTOR,
    gravity=_VECTOR,
    drag=np.float64,
    radius=np.float64,
    air=np.float64,
    carried=np.float64,
    centre=np.int64,
    beside=(np.int64, 2),  # before and after it in its row; itself at a panel's edge
    below=np.int64,  # in a tube's column; itself at the hem, and 0 if it is in no tube
    limbs=(np.int64, 2),
    kneeling=_VECTOR,
    folded=_VECTOR,
    first_collider=np.int64,
    end_collider=np.int64,
    source=np.int64,
    source_parent=np.int64,
    weight=np.float64,
    axis=_VECTOR,  # of a hanger or a constraint
    behind=_VECTOR,
    under=_VECTOR,
    slip=np.float64,
    frame=(np.float64, 4),
)


@jitable
def _constrained(joint: Record, place: Vec3, positions: Array, orientations: Array) -> Quat:
    above, axis = quat.load(orientations, joint.parent), vector(joint.axis)
    if joint.kind == AIM:
        toward = vec.unit(vec.sub(vec.load(positions, joint.source), place))
        turn = quat.between(axis, quat.rotate(quat.inverse(above), toward))
    else:
        frame = joint.frame[0], joint.frame[1], joint.frame[2], joint.frame[3]
        turn = quat.inverse(quat.load(orientations, joint.source_parent))
        turn = quat.mul(turn, quat.load(orientations, joint.source))
        turn = quat.mul(quat.mul(frame, turn), quat.inverse(frame))
        if joint.kind == ROLL:
            turn = quat.mul(quat.inverse(quat.between(axis, quat.rotate(turn, axis))), turn)
    return quat.mul(above, quat.exp(vec.scale(quat.log(turn), joint.weight)))


@jitable
def _centre(centre: int, positions: Array, orientations: Array) -> tuple[Vec3, Quat]:
    """The frame that a spring's state is kept in."""
    if centre == WORLD:
        return (0.0, 0.0, 0.0), quat.IDENTITY
    if centre == GROUND_TRACK:
        x, _, z = quat.rotate(quat.load(orientations, HIPS), (1.0, 0.0, 0.0))
        return (positions[HIPS, 0], 0.0, positions[HIPS, 2]), quat.about_y(math.atan2(-z, x))
    return vec.load(positions, centre), quat.load(orientations, centre)


@kernel
def solve(
    joints: Array,
    colliders: Array,
    links: Array,
    rest: Array,
    positions: Array,
    orientations: Array,
    states: Array,
    ticks: float,
    is_new: bool,
) -> None:
    """Place the extra joints, which are the rows after the bones of `positions` and `orientations`.

    `states` is moved on by a whole number of `ticks`, with the bones still. A part of a tick leaves
    it as it is. A new state starts from the T-pose's shape, and falls from there with no momentum.
    """
    floor, share = floor_under(rest, positions), min(ticks, 1.0)
    fall = TICK * (4.0 if is_new else 1.0)
    for tick in range(max(int(ticks), 1)):
        for index in range(len(joints)):
            joint, row, state = joints[index], BONE_COUNT + index, states[index]
            above = quat.load(orientations, joint.parent)
            place = carried(rest, positions, orientations, joint.parent, vec.load(rest, row))
            vec.store(positions, row, place)
            quat.store(orientations, row, above)
            if joint.kind >= ROTATION:
                quat.store(orientations, row, _constrained(joint, place, positions, orientations))
            if joint.kind == HANGER:
                down = quat.rotate(quat.inverse(above), (0.0, -1.0, 0.0))
                if not is_new:
                    felt = vec.load(state, NOW)
                    down = along(felt, vec.sub(down, felt), share * panels.HANGER_LAG)
                slip, roll = panels.hung(joint, down)
                vec.store(positions, row, vec.add(place, quat.rotate(above, slip)))
                quat.store(orientations, row, quat.mul(above, roll))
                if ticks >= 1.0:
                    vec.store(state, NOW, down)
            if joint.kind not in (BONE, CLOTH, PANEL):
                continue

            anchor = vector(joint.anchor)
            line = quat.rotate(above, vec.sub(vector(joint.point), anchor))
            anchor = carried(rest, positions, orientations, joint.anchor_joint, anchor)
            origin, axes = _centre(joint.centre, positions, orientations)
            now, length = vec.add(anchor, line), vec.length(line)
            if not (is_new and tick == 0):
                now = vec.add(origin, quat.rotate(axes, vec.load(state, NOW)))
            point, wake = now, vec.scale(vec.add(anchor, vec.load(positions, HIPS)), 0.5)
            if joint.kind == PANEL:
                wake = vec.load(positions, joint.parent)
            if not is_new:
                step = quat.rotate(axes, vec.sub(vec.load(state, NOW), vec.load(state, BEFORE)))
                moved = vec.sub(wake, vec.add(origin, quat.rotate(axes, vec.load(state, WAKE))))
                now = along(now, moved, joint.carried)
                point = along(now, step, share * (1.0 - joint.drag))
                point = along(point, moved, joint.drag * (1.0 - joint.air - joint.carried))

            force, weight = quat.rotate(above, vector(joint.stiffness)), vector(joint.gravity)
            if joint.kind == PANEL:
                weight = panels.off_the_limb(joints[joint.parent - BONE_COUNT], above, weight)
            # Cloth falls for a whole tick and takes a share of that, so at rest it does not shiver.
            coasted, is_bone = point, joint.kind == BONE
            point = along(point, vec.add(force, weight), fall * share if is_bone else fall)
            point = within(point, anchor, length * is_bone, length)
            if joint.kind == PANEL:  # its links and colliders come after all of it has fallen
                vec.store(state, COASTED, coasted)
                vec.store(positions, row, point)
            else:
                kept = anchor, length * is_bone
                point = clear(joint, point, kept, colliders, rest, positions, orientations)
                if is_bone:
                    turn = quat.between(vec.unit(line), vec.unit(vec.sub(point, anchor)))
                else:
                    point = point[0], max(point[1], floor + joint.radius), point[2]
                    point = along(coasted, vec.sub(point, coasted), share)
                    turn = tilt(line, vec.sub(point, anchor), TILT_DAMPING)
                    vec.store(positions, row, point)
                quat.store(orientations, row, quat.mul(turn, above))
            if ticks >= 1.0:
                back = quat.inverse(axes)
                before = point if is_new else now
                vec.store(state, BEFORE, quat.rotate(back, vec.sub(before, origin)))
                vec.store(state, NOW, quat.rotate(back, vec.sub(point, origin)))
                vec.store(state, WAKE, quat.rotate(back, vec.sub(wake, origin)))

        panels.pull_links(links, positions)
        for index in range(len(joints)):
            joint, row, state = joints[index], BONE_COUNT + index, states[index]
            if joint.kind == PANEL:
                point = vec.load(positions, row)
                x, y, z = clear(
                    joint, point, (point, 0.0), colliders, rest, positions, orientations
                )
                point, coasted = (x, max(y, floor + joint.radius), z), vec.load(state, COASTED)
                vec.store(positions, row, along(coasted, vec.sub(point, coasted), share))
                if ticks >= 1.0:
                    vec.store(state, NOW, point)
                if is_new:
                    vec.store(state, BEFORE, point)

    shown = len(joints) if ticks < 1.0 else 0  # only a pose that is shown needs the rest
    for index in range(shown):
        if joints[index].below:
            tubes.bridge(joints, BONE_COUNT + index, rest, positions)
    for index in range(shown):
        if joints[index].below:
            tubes.close_gap(joints[index], BONE_COUNT + index, rest, positions, orientations)
            tubes.tuck(joints[index], BONE_COUNT + index, floor, rest, positions, orientations)
    for index in range(shown):
        if joints[index].below:
            tubes.round_off(joints[index], BONE_COUNT + index, rest, positions, orientations)
        elif joints[index].kind == PANEL:
            panels.lay_flat(joints[index], BONE_COUNT + index, rest, positions, orientations)
