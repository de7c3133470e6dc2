"""The kernel that moves a body's extra joints: springs, colliders and constraints."""

import math

import numpy as np

from shosa.motion import quat, smooth, vec
from shosa.motion.jit import Array, Record, jitable, kernel, record_type, span
from shosa.motion.quat import Quat
from shosa.motion.skeleton import BONE_COUNT, HIPS, LOWER_LEG, TOES
from shosa.motion.spring_rig import GROUND_TRACK, WORLD
from shosa.motion.vec import Vec3

TICK = 1 / 60  # s. The specification's drag ignores the time step, so the step is fixed.
KNEE = 0.12  # of a knee's height when standing: how far its joint is from the floor when kneeling
PASSES = 4  # over a panel's links in each tick
HANGER_LAG = 0.16  # the share of the way that a hanger catches up in each tick
HANGER_BIAS = (0.5, 0.0)  # behind the limb and under it, against a weight of 1
DETOUR = (
    0.3,
    1.0,
)  # the sine of a limb's backswing, over which a hanger goes round to its underside
BUNCHED = 0.5  # of the weight's pull round the limb, that is lost once the cloth has slipped
CLEAR = (-0.05, 0.25)  # the share of a panel's weight that draws it off its limb: none, and enough
HANGING = (
    0.3,
    0.7,
)  # the sine of a limb's downward slope where it begins to bear the panel, and does
SLIPPING = (0.15, 0.9)  # the sine of a limb's slope where a hanger begins to slip, and ends
SLACK = 0.12  # of its length, below which a panel's line counts as lying the way it was modelled
TILT_DAMPING = 0.25  # keeps a particle's turn smooth where its line folds back or has no length

STIFF, BONE, CLOTH, PANEL, HANGER, ROTATION, ROLL, AIM = range(8)
KEEPS_OUT, KEEPS_IN, KEEPS_ABOVE = range(3)
NOW, BEFORE, WAKE = range(3)  # the rows of a joint's state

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
    beside=(np.int64, 2),  # before and after it in a panel's row; itself at an edge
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
COLLIDER = record_type(
    keeps=np.int64, joint=np.int64, start=_VECTOR, end=_VECTOR, radius=np.float64
)
# A link may go slack. One that pushed would buckle either way, and a seek could not tell which.
LINK = record_type(first=np.int64, second=np.int64, length=np.float64, both_move=np.bool_)


@jitable
def _vector(values: Array) -> Vec3:
    return values[0], values[1], values[2]


@jitable
def _along(start: Vec3, direction: Vec3, distance: float) -> Vec3:
    return vec.add(start, vec.scale(direction, distance))


@jitable
def _carried(rest: Array, positions: Array, orientations: Array, joint: int, point: Vec3) -> Vec3:
    """Where a joint has taken a point of the T-pose."""
    offset = quat.rotate(quat.load(orientations, joint), vec.sub(point, vec.load(rest, joint)))
    return vec.add(vec.load(positions, joint), offset)


@jitable
def _within(point: Vec3, centre: Vec3, least: float, most: float) -> Vec3:
    """The nearest point whose distance from `centre` is in this range."""
    offset = vec.sub(point, centre)
    distance = vec.length(offset) + 1e-12
    return _along(centre, offset, min(max(distance, least), most) / distance)


@jitable
def _collided(collider: Record, start: Vec3, end: Vec3, point: Vec3, radius: float) -> Vec3:
    run = vec.sub(end, start)
    share = vec.dot(vec.sub(point, start), run) / (vec.dot(run, run) + 1e-18)
    if collider.keeps == KEEPS_ABOVE:
        return _along(point, run, max(radius / vec.length(run) - share, 0.0))
    nearest = _along(start, run, min(max(share, 0.0), 1.0))
    if collider.keeps == KEEPS_IN:
        return _within(point, nearest, 0.0, max(collider.radius - radius, 0.0))
    return _within(point, nearest, collider.radius + radius, math.inf)


@jitable
def _clear(
    joint: Record,
    point: Vec3,
    anchor: Vec3,
    colliders: Array,
    rest: Array,
    positions: Array,
    orientations: Array,
) -> Vec3:
    """A spring's point, out of its colliders. A bone keeps its length."""
    length = vec.length(vec.sub(point, anchor))
    for each in span(joint.first_collider, joint.end_collider):
        collider = colliders[each]
        start = _carried(rest, positions, orientations, collider.joint, _vector(collider.start))
        end = _carried(rest, positions, orientations, collider.joint, _vector(collider.end))
        point = _collided(collider, start, end, point, joint.radius)
        if joint.kind == BONE:
            point = _within(point, anchor, length, length)
    return point


@jitable
def _hung(joint: Record, down: Vec3) -> tuple[Vec3, Quat]:
    """A hanger's shift and roll on its parent, for which this way is `down`.

    It never rolls over the top, so it has one way to lie for each slope of the limb.
    """
    axis, behind, under = _vector(joint.axis), _vector(joint.behind), _vector(joint.under)
    slipped = smooth.ease(-vec.dot(down, axis), SLIPPING[0], SLIPPING[1])
    back, below = vec.dot(down, behind), vec.dot(down, under)
    below = max(below, -0.5 * max(back, 0.0)) + smooth.ease(-back, *DETOUR)
    pull = 1.0 - BUNCHED * slipped
    angle = joint.weight * math.atan2(pull * back + HANGER_BIAS[0], pull * below + HANGER_BIAS[1])
    roll = quat.exp(vec.scale(vec.cross(under, behind), angle))
    return vec.scale(axis, -slipped * joint.slip), roll


@jitable
def _off_the_limb(hanger: Record, turn: Quat, weight: Vec3) -> Vec3:
    """A panel's weight. Where that would pull it through a hanging limb, it lies along the limb."""
    axis, down = quat.rotate(turn, _vector(hanger.axis)), vec.unit(weight)
    is_clear = smooth.ease(vec.dot(down, quat.rotate(turn, _vector(hanger.under))), *CLEAR)
    borne = (1.0 - is_clear) * smooth.ease(vec.dot(down, axis), *HANGING)
    return _along(weight, _along(weight, axis, -vec.dot(weight, axis)), -borne)


@jitable
def _constrained(joint: Record, place: Vec3, positions: Array, orientations: Array) -> Quat:
    above, axis = quat.load(orientations, joint.parent), _vector(joint.axis)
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


@jitable
def _floor(rest: Array, positions: Array) -> float:
    """The height of the lowest sole or knee."""
    floor = math.inf
    for side in range(2):
        toes, knee = TOES[side], LOWER_LEG[side]
        floor = min(floor, positions[toes, 1] - rest[toes, 1])
        floor = min(floor, positions[knee, 1] - KNEE * rest[knee, 1])
    return floor


@jitable
def _tilt(line: Vec3, to: Vec3) -> Quat:
    """Most of the turn from one line to another, and less of it as the second goes slack."""
    x, y, z = vec.cross(line, to)
    size = vec.length(line)
    w = size * (vec.length(to) + TILT_DAMPING * size) + vec.dot(line, to)
    factor = 1.0 / math.sqrt(x * x + y * y + z * z + w * w)
    return x * factor, y * factor, z * factor, w * factor


@jitable
def _pull_links(links: Array, positions: Array) -> None:
    for index in range(len(links)):
        link = links[index]
        first, second = vec.load(positions, link.first), vec.load(positions, link.second)
        shift = vec.sub(_within(first, second, 0.0, link.length), first)
        share = 0.5 if link.both_move else 1.0
        vec.store(positions, link.first, _along(first, shift, share))
        vec.store(positions, link.second, _along(second, shift, share - 1.0))


@jitable
def _lie_in_panel(joint: Record, row: int, rest: Array, positions: Array, turn: Quat) -> Quat:
    """A particle's turn: its parent's `turn`, tilted down its column, and twisted along its row."""
    line = vec.sub(vec.load(positions, row), vec.load(positions, joint.anchor_joint))
    modelled = vec.sub(vec.load(rest, row), vec.load(rest, joint.anchor_joint))
    was = quat.rotate(turn, modelled)
    turn = quat.mul(quat.between(vec.unit(was), vec.unit(_along(line, was, SLACK))), turn)
    across = vec.sub(vec.load(positions, joint.beside[1]), vec.load(positions, joint.beside[0]))
    flat = vec.sub(vec.load(rest, joint.beside[1]), vec.load(rest, joint.beside[0]))
    down = vec.unit(quat.rotate(turn, modelled))
    across = _along(across, down, -vec.dot(across, down))
    flat = quat.rotate(turn, flat)
    across = _along(across, flat, SLACK)
    angle = math.atan2(vec.dot(vec.cross(flat, across), down), vec.dot(flat, across))
    return quat.mul(quat.exp(vec.scale(down, angle)), turn)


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

    `states` (joints, 3, 3) has each spring's point, where that was a tick before, and its wake:
    the point, half-way from its anchor to the hips, whose motion the air round it shares.
    A hanger has only the way down, as it has come to feel it.
    It is moved on by a whole number of `ticks`, with the bones still. A part of a tick leaves it as
    it is. A new state starts from the T-pose's shape, and falls from there with no momentum.
    """
    floor, share = _floor(rest, positions), min(ticks, 1.0)
    for tick in range(max(int(ticks), 1)):
        for index in range(len(joints)):
            joint, row, state = joints[index], BONE_COUNT + index, states[index]
            above = quat.load(orientations, joint.parent)
            place = _carried(rest, positions, orientations, joint.parent, vec.load(rest, row))
            vec.store(positions, row, place)
            quat.store(orientations, row, above)
            if joint.kind >= ROTATION:
                quat.store(orientations, row, _constrained(joint, place, positions, orientations))
            if joint.kind == HANGER:
                down = quat.rotate(quat.inverse(above), (0.0, -1.0, 0.0))
                if not is_new:
                    felt = vec.load(state, NOW)
                    down = _along(felt, vec.sub(down, felt), share * HANGER_LAG)
                slip, roll = _hung(joint, down)
                vec.store(positions, row, vec.add(place, quat.rotate(above, slip)))
                quat.store(orientations, row, quat.mul(above, roll))
                if ticks >= 1.0:
                    vec.store(state, NOW, down)
            if joint.kind not in (BONE, CLOTH, PANEL):
                continue

            anchor = _vector(joint.anchor)
            line = quat.rotate(above, vec.sub(_vector(joint.point), anchor))
            anchor = _carried(rest, positions, orientations, joint.anchor_joint, anchor)
            origin, axes = _centre(joint.centre, positions, orientations)
            now, length = vec.add(anchor, line), vec.length(line)
            if not (is_new and tick == 0):
                now = vec.add(origin, quat.rotate(axes, vec.load(state, NOW)))
            force = _vector(joint.gravity)
            if joint.kind == PANEL:
                force = _off_the_limb(joints[joint.parent - BONE_COUNT], above, force)
            force = vec.add(force, quat.rotate(above, _vector(joint.stiffness)))
            point = _along(now, force, share * TICK * (4.0 if is_new else 1.0))
            wake = vec.scale(vec.add(anchor, vec.load(positions, HIPS)), 0.5)
            if joint.kind == PANEL:
                wake = vec.load(positions, joint.parent)
            if not is_new:
                step = quat.rotate(axes, vec.sub(vec.load(state, NOW), vec.load(state, BEFORE)))
                was = vec.add(origin, quat.rotate(axes, vec.load(state, WAKE)))
                point = _along(point, step, share * (1.0 - joint.drag))
                moved, dragged = vec.sub(wake, was), joint.drag * (1.0 - joint.air - joint.carried)
                now = _along(now, moved, joint.carried)
                point = _along(point, moved, joint.carried + dragged)

            point = _within(point, anchor, length * (joint.kind == BONE), length)
            point = _clear(joint, point, anchor, colliders, rest, positions, orientations)
            if joint.kind == BONE:
                turn = quat.between(vec.unit(line), vec.unit(vec.sub(point, anchor)))
            else:
                point = point[0], max(point[1], floor + joint.radius), point[2]
                turn = _tilt(line, vec.sub(point, anchor))
                vec.store(positions, row, point)
            quat.store(orientations, row, quat.mul(turn, above))
            if ticks >= 1.0:
                back = quat.inverse(axes)
                vec.store(
                    state, BEFORE, quat.rotate(back, vec.sub(point if is_new else now, origin))
                )
                vec.store(state, NOW, quat.rotate(back, vec.sub(point, origin)))
                vec.store(state, WAKE, quat.rotate(back, vec.sub(wake, origin)))

        for _ in range(PASSES):
            _pull_links(links, positions)
        for index in range(len(joints)):
            joint, row = joints[index], BONE_COUNT + index
            if joint.kind == PANEL:
                point = vec.load(positions, row)
                x, y, z = _clear(joint, point, point, colliders, rest, positions, orientations)
                vec.store(positions, row, (x, max(y, floor + joint.radius), z))
        for index in range(len(joints)):
            joint, row = joints[index], BONE_COUNT + index
            if joint.kind == PANEL:
                above = quat.load(orientations, joint.parent)
                quat.store(orientations, row, _lie_in_panel(joint, row, rest, positions, above))
                if ticks >= 1.0:
                    vec.store(states[index], NOW, vec.load(positions, row))
                    if is_new:
                        vec.store(states[index], BEFORE, vec.load(positions, row))
