"""The kernels: one tick of what the ground does to each body, and adding that to its base pose."""

import math

from shosa.locomotion.rough import state
from shosa.locomotion.rough.feet import LOW_STEP, REACHING, fly, stand
from shosa.locomotion.rough.footholds import choose_hold, gather, keep_hold
from shosa.locomotion.rough.state import spring
from shosa.locomotion.steps.base_pose import hang_arms
from shosa.locomotion.steps.state import (
    ABSENT,
    KEPT_POSES,
    STANDING,
    TICK,
    direction,
    mix,
    norm,
    seen_from,
    within,
)
from shosa.locomotion.steps.trunk import STRAIGHT_SPAN
from shosa.motion import quat, vec
from shosa.motion.angles import to_rotation
from shosa.motion.ground import HIGHEST_STEP
from shosa.motion.jit import Array, Record, jitable, kernel
from shosa.motion.skeleton import CHEST, HEAD, HIPS, SPINE
from shosa.motion.smooth import ease, ramp
from shosa.motion.surface import surface

SETTLED = 100  # ticks of standing, after which nothing moves
BEHIND, LOOKS, LOOK_SPACING = 0.3, 7, 0.2  # m of ground that is judged for its steepness
RUN_LOOKS = 28  # of those, for a step or a hole in the way of a runner
HINDERING, MOST_HINDRANCE = 1.15, 0.55  # of the stride, for each unit of grade and at most
KEEPING_STEP = 0.8  # of the stride, for each metre by which the feet are put back
LEANING, LEANING_DOWN = 0.6, 0.25  # rad forward, for each unit of grade
HEAVING, HEAVE_RESPONSE = complex(1.3, 0.5), 14.0  # rad for each metre still to rise; and 1/s
HINDRANCE_RESPONSE, SHIFT_RESPONSE, SAG_RESPONSE = 7.0, 7.0, 14.0  # 1/s
STANDING_RESPONSE, WALKING_RESPONSE, PUSH_RESPONSE = 10.0, 3.0, 50.0  # 1/s
UP_SHARE, DOWN_SHARE = 0.25, 0.85  # of a step's rise, that the pelvis has made as the foot lands
UP_ONWARD, DOWN_ONWARD = 1.2, 1.2  # 1/s: and its speed then
SOONEST, MOST_PUSH = 0.15, 6.0  # s and m/s²
TIPTOE, MOST_PITCH, MOST_RAISE = 0.3, 1.25, 0.6  # rad
REACH_SOFTNESS, GIVE = 0.025, 0.01  # m; and what that softness leaves a leg in hand


@jitable
def _on_floor(point: vec.Vec3) -> complex:
    return complex(point[2], point[0])


@jitable
def _to_ball(body: Record) -> vec.Vec3:
    return 0.0, body.ball_height - body.ankle_height, body.ball_ahead


@jitable
def _judge_ground(
    patches: Array, body: Record, steering: Record, climb: Record, feet: Array
) -> None:
    """Shorten the stride and lean, by the steepness. A body keeps step with the treads."""
    before, rough, rise = surface(patches, steering.place - steering.ahead * BEHIND)[0], 0.0, 0.0
    for look in range(1, LOOKS):
        height = surface(patches, steering.place + steering.ahead * (look * LOOK_SPACING - BEHIND))[
            0
        ]
        if abs(height - before) > HIGHEST_STEP + 0.01:
            if look * LOOK_SPACING > BEHIND:
                break
        else:
            rough, rise = rough + abs(height - before), rise + height - before
        before = height
    length, moved = (LOOKS - 1) * LOOK_SPACING, 0.5 * (feet[0].wanted + feet[1].wanted)
    wanted = HINDERING * rough / length - KEEPING_STEP * seen_from(steering.ahead, moved).real
    spring(climb.hindrance, within(wanted, 0.0, MOST_HINDRANCE), HINDRANCE_RESPONSE)
    body.hindrance = climb.hindrance[0]
    lean = (LEANING * rise if rise > 0.0 else -LEANING_DOWN * rise) / length
    spring(climb.lean, lean * ease(norm(steering.velocity), 0.1, 0.5), HINDRANCE_RESPONSE)
    spring(climb.shift, moved, SHIFT_RESPONSE)


@jitable
def _open_ground(patches: Array, steering: Record) -> float:
    """How far ahead the first step or hole is. Within BEHIND after one, it is 0."""
    before, grade, _ = surface(patches, steering.place - steering.ahead * BEHIND)
    for look in range(1, RUN_LOOKS):
        metres, rise = look * LOOK_SPACING - BEHIND, norm(grade) * LOOK_SPACING
        height, grade, barred = surface(patches, steering.place + steering.ahead * metres)
        if barred or abs(height - before) > LOW_STEP + max(rise, norm(grade) * LOOK_SPACING):
            return max(metres - LOOK_SPACING, 0.0)
        before = height
    return math.inf


@jitable
def _heave(steering: Record, climb: Record, feet: Array) -> None:
    """Bring the trunk over a foot that is about to lift the body, and up again as it does."""
    wanted = 0j
    for index in range(2):
        foot = feet[index]
        if foot.down or foot.seconds < REACHING:
            rise = within(foot.level - climb.lift[0], 0.0, HIGHEST_STEP) * foot.flat[0]
            wanted += complex(HEAVING.real, (2 * index - 1) * HEAVING.imag) * rise
    spring(climb.heave, wanted * ease(norm(steering.velocity), 0.1, 0.4), HEAVE_RESPONSE)


@jitable
def _overreach(body: Record, usual: complex, moved: complex) -> float:
    """How much lower the pelvis must be for an ankle that is `moved` from its `usual` offset."""
    lower = (norm(usual + moved) ** 2 - norm(usual) ** 2) / (1.7 * body.leg)
    return within(lower, 0.0, 0.2 * body.leg)


@jitable
def _height_at_landing(
    body: Record, steering: Record, climb: Record, foot: Record, other: Record, walking: float
) -> float:
    """It keeps to the lower foot: it sinks before a step down, and rises after a step up."""
    rise, coming = foot.level - other.level, 0.5 * (foot.wanted + other.wanted) - climb.shift[0]
    shift = climb.shift[0] + coming * ease(foot.seconds, 0.0, 4.0 / SHIFT_RESPONSE)
    place = steering.place + steering.velocity * foot.seconds
    ahead = foot.landing - direction(foot.landing_yaw) * body.ball_ahead - place
    behind = other.ball - other.along * body.ball_ahead - place
    goal = other.level + rise * (UP_SHARE * walking if rise > 0.0 else DOWN_SHARE)
    front = max(goal, foot.level) - _overreach(body, ahead, foot.wanted - shift)
    rear = max(goal, other.level) - _overreach(body, behind, other.wanted - shift)
    return float(min(goal, front, rear) + foot.spare * walking)


@jitable
def _carry_pelvis(body: Record, steering: Record, climb: Record, feet: Array) -> None:
    """While a foot flies it follows a cubic to its height at the landing; otherwise, a spring."""
    lift, rate, walking = climb.lift[0], climb.lift[1], ease(norm(steering.velocity), 0.1, 0.6)
    response = mix(STANDING_RESPONSE, WALKING_RESPONSE, walking)
    push = response * (response * (min(feet[0].level, feet[1].level) - lift) - 2.0 * rate)
    for index in range(2):
        foot, other = feet[index], feet[1 - index]
        if not foot.down and (other.down or foot.seconds <= other.seconds):
            rise, seconds = foot.level - other.level, max(foot.seconds, SOONEST)
            end_rate = (UP_ONWARD if rise > 0.0 else DOWN_ONWARD) * rise * walking
            goal = _height_at_landing(body, steering, climb, foot, other, walking)
            goal += end_rate * (seconds - foot.seconds)
            push = (6.0 * (goal - lift) / seconds - 4.0 * rate - 2.0 * end_rate) / seconds
    climb.push += (within(push, -MOST_PUSH, MOST_PUSH) - climb.push) * (PUSH_RESPONSE * TICK)
    climb.lift[1] += climb.push * TICK
    climb.lift[0] += climb.lift[1] * TICK


@jitable
def _lacking(body: Record, leg: vec.Vec3) -> float:
    """How much too far below its hip an ankle is. `leg` is from the ankle to the hip."""
    span = STRAIGHT_SPAN * body.leg
    room = max(span * span - leg[0] * leg[0] - leg[2] * leg[2], 0.25 * span * span)
    return ramp(leg[1] - math.sqrt(room), REACH_SOFTNESS * body.size)


@jitable
def _turned(foot: quat.Quat, tilt: complex, pitch: float) -> quat.Quat:
    angle = math.atan(norm(tilt)) / norm(tilt)
    tilted = quat.mul(quat.exp((-angle * tilt.real, 0.0, angle * tilt.imag)), foot)
    return quat.mul(tilted, quat.exp((pitch, 0.0, 0.0)))


@jitable
def _fit_leg(body: Record, climb: Record, foot: Record, level: Record, index: int) -> float:
    """Write a foot's channels. Returns how far the pelvis must sag for it.

    Until it has, a leg that is too short raises its heel, if it trails, and then is lifted.
    """
    out, turn = (
        climb.poses[0, state.FEET + index * state.FOOT_CHANNELS :],
        quat.load(level.feet, index),
    )
    x, y, z = vec.load(level.angles, int(HIPS))
    pelvis = quat.mul(quat.exp((0.0, level.heading, 0.0)), to_rotation(HIPS, x, y, z))
    to_hip = (1.0 - 2.0 * index) * body.hip_out, -body.hips_above, -body.hips_ahead
    hip = vec.add((level.hips[0], level.hips[1], level.hips[2]), quat.rotate(pelvis, to_hip))
    leg = vec.sub(hip, vec.load(level.ankles, index))
    usual, from_ball = _lacking(body, leg), vec.sub(leg, quat.rotate(turn, _to_ball(body)))

    toes_up = math.asin(within(quat.rotate(turn, (0.0, 0.0, 1.0))[1], -1.0, 1.0))
    lowered = foot.flat[0] * max(toes_up, 0.0)
    lift = foot.lift[0] - lowered * (body.ball_ahead + body.heel_behind) * 0.95
    bend = TIPTOE * foot.tiptoe[0]
    apart = climb.shift[0] - foot.nudge[0]
    from_ball = vec.add(from_ball, (apart.imag, climb.lift[0] - lift, apart.real))
    behind = seen_from(foot.along, _on_floor(from_ball)).real + body.ball_ahead
    lacking = 0.0
    for attempt in range(2):
        leg = quat.rotate(_turned(turn, foot.tilt[0], lowered + bend), _to_ball(body))
        lacking = max(_lacking(body, vec.add(from_ball, leg)) - usual, 0.0)
        if attempt == 0:
            most = MOST_RAISE * ease(-toes_up, MOST_PITCH, 0.3) + 1e-6
            raising = most * math.tanh(lacking / (body.ball_ahead * most))
            bend += ease(behind / body.size, -0.05, 0.2) * raising

    out[state.X], out[state.Z] = foot.nudge[0].imag, foot.nudge[0].real
    lifted = ramp(lacking - climb.sag[0] - GIVE * foot.bearing[0], REACH_SOFTNESS * 0.4)
    out[state.Y] = lift + lifted * ease(lacking, 0.0, GIVE)
    out[state.TILT_X], out[state.TILT_Z] = foot.tilt[0].imag, foot.tilt[0].real
    out[state.PITCH] = lowered + bend
    out[state.TOES] = bend + foot.flat[0] * max(-level.toes[index], 0.0)  # a capture's may droop
    return foot.bearing[0] * lacking


@jitable
def _tick(
    patches: Array, body: Record, steering: Record, climb: Record, feet: Array, level: Record
) -> None:
    for index in range(2):
        foot, other, turn = feet[index], feet[1 - index], quat.load(level.feet, index)
        ball = _on_floor(vec.add(vec.load(level.ankles, index), quat.rotate(turn, _to_ball(body))))
        foot.ball, foot.swing = ball, 0j if climb.fresh else (ball - foot.ball) * (1.0 / TICK)
        left = _on_floor(quat.rotate(turn, (1.0, 0.0, 0.0)))
        foot.along = left * (-1j / norm(left))
        if climb.fresh or not foot.down:
            choose_hold(patches, body, foot, other, 1.0 - 2.0 * index)
        if foot.down:
            keep_hold(patches, body, foot)
            stand(foot)
        else:
            fly(patches, body, foot, other)
    _judge_ground(patches, body, steering, climb, feet)
    _carry_pelvis(body, steering, climb, feet)
    _heave(steering, climb, feet)
    needed = 0.0
    for index in range(2):
        needed = max(needed, _fit_leg(body, climb, feet[index], level, index))
    spring(climb.sag, needed, SAG_RESPONSE * (3.0 if needed > climb.sag[0] else 1.0))
    pose = climb.poses[0]
    pose[state.X], pose[state.Z] = climb.shift[0].imag, climb.shift[0].real
    pose[state.Y], pose[state.BANK] = climb.lift[0] - climb.sag[0], climb.heave[0].imag
    pose[state.LEAN] = climb.lean[0] + climb.heave[0].real


@kernel
def run_tick(
    patches: Array,
    near: Array,
    bodies: Array,
    steerings: Array,
    climbs: Array,
    feet: Array,
    levels: Array,
    only_fresh: bool,
) -> bool:
    """Follow the `levels`, which are the walker's own base poses. Returns whether any body moves.

    `near` is room to work in.
    """
    moves = False
    for slot in range(len(bodies)):
        body, steering, climb = bodies[slot], steerings[slot], climbs[slot]
        if body.mode == ABSENT or (only_fresh and not climb.fresh):
            continue
        climb.idle = min(climb.idle + 1, SETTLED + KEPT_POSES) if body.mode == STANDING else 0
        if climb.idle == SETTLED + KEPT_POSES:
            continue
        if body.most_spurt > 0.0:
            body.open_ground = _open_ground(patches, steering)
        moves, about = True, near[: gather(patches, steering.place, body.size, near)]
        if climb.fresh:
            climb.lift[0] = surface(about, steering.place)[0]
            feet[slot, 0].level = feet[slot, 1].level = climb.lift[0]
        for _ in range(3 * SETTLED if climb.fresh else 1):
            for age in range(KEPT_POSES - 1, 0, -1):
                for channel in range(state.CHANNELS):
                    climb.poses[age, channel] = climb.poses[age - 1, channel]
            if climb.idle < SETTLED:
                _tick(about, body, steering, climb, feet[slot], levels[slot])
            if climb.fresh:
                climb.fresh, climb.idle = False, 0
            elif only_fresh:
                climb.idle += 1
    return moves


@kernel
def add_ground(bodies: Array, climbs: Array, share: float, pose: Array, base_poses: Array) -> None:
    """Put level base poses on the ground, `share` through the latest tick. `pose` is room."""
    newest, oldest = share**3 / 6.0, (1.0 - share) ** 3 / 6.0
    newer = (1.0 + 3.0 * share * (1.0 + share * (1.0 - share))) / 6.0
    for slot in range(len(bodies)):
        if bodies[slot].mode == ABSENT:
            continue
        poses, base_pose, to_ball = climbs[slot].poses, base_poses[slot], _to_ball(bodies[slot])
        for channel in range(state.CHANNELS):
            base = poses[2, channel]
            later = newest * (poses[0, channel] - base) + newer * (poses[1, channel] - base)
            pose[channel] = base + later + oldest * (poses[3, channel] - base)
        for axis in range(3):
            base_pose.hips[axis] += pose[axis]
        for bone, bend in ((int(SPINE), 0.7), (int(CHEST), 0.3), (int(HEAD), -0.4)):
            base_pose.angles[bone, 0] += bend * pose[state.LEAN]
            base_pose.angles[bone, 2] += bend * pose[state.BANK]
        hang_arms(base_pose.angles, pose[state.LEAN], 1.0)
        for side in range(2):
            foot = pose[state.FEET + side * state.FOOT_CHANNELS :]
            level, tilt = (
                quat.load(base_pose.feet, side),
                complex(foot[state.TILT_Z], foot[state.TILT_X]),
            )
            turned = _turned(level, tilt, foot[state.PITCH])
            rolled = vec.sub(quat.rotate(level, to_ball), quat.rotate(turned, to_ball))
            for axis in range(3):
                base_pose.ankles[side, axis] += foot[axis] + rolled[axis]
            quat.store(base_pose.feet, side, turned)
            base_pose.toes[side] += foot[state.TOES]
