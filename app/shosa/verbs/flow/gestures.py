"""Gives a baked gesture its FLOW and its attack and decay. Each example is simulated alike."""

from dataclasses import dataclass, replace

import numpy as np

from shosa.ik.limits import LIMITS
from shosa.motion import channels, splines
from shosa.motion.jit import Array, records
from shosa.motion.skeleton import SHOULDER, UPPER_ARM
from shosa.verbs.flow import adm, arm
from shosa.verbs.flow.adm import Path
from shosa.verbs.flow.mixing import State, mix
from shosa.verbs.flow.physics import Constraint, integrate
from shosa.verbs.flow.timeline import KEYS, UNSHAPED, Shaping
from shosa.verbs.key_poses import rest_row
from shosa.verbs.verb import END, HOLD, STROKE, Verb

RETURN = 0.5  # s in which keys take over, as they must by a gesture's end
SPRING = (7.0, 0.6)  # 1/s, and the share of critical damping, of all but the arms' main joints
# For each joint of a limp arm, in N·m: toward rest for a radian, against a radian a second, and
# for a radian past its limit.
TONE = np.repeat([1.2, 0.45, 0.22], 3)
DAMPING = np.array([0.10, 0.55, 0.55, 0.02, 0.16, 0.16, 0.008, 0.02, 0.02])
STOPS = np.repeat([12.0, 8.0, 1.0], 3)
STIFF_ELBOW = 5  # the angle by which an elbow would bend sideways
TONE[STIFF_ELBOW] = 8.0


def shaped(verb: Verb, shaping: Shaping) -> Verb:
    """`verb` may have been shaped before."""
    plain = verb.plain or verb
    if shaping == UNSHAPED:
        return plain
    from scipy.interpolate import BSpline

    examples, spans, marks = len(plain.poses), plain.poses.shape[1] - 3, plain.marks
    end, knots = float(marks[END]), np.arange(-3, spans + 4) * marks[END] / spans
    spline = BSpline(knots, plain.poses.swapaxes(0, 1).astype(float), 3)

    def mapped(times: Array) -> Array:
        times = adm.mapped(np.clip(times, 0, end), 0.0, marks[STROKE], shaping.attack, 0.0)
        return adm.mapped(times, marks[HOLD], end, 0.0, shaping.decay)

    def keys(times: Array) -> Array:
        return np.asarray(spline(mapped(times))[..., : channels.FACE].reshape(len(times), -1))

    times = np.linspace(0, end, spans + 1)
    samples = spline(mapped(times))
    if any(entry[1 + KEYS] < 1 for entry in shaping.flow):
        first, sides = State.on(keys, 0.0), [s for s in range(2) if _moves_arm(plain, s)]
        braking = Constraint(np.full(len(first.place), np.nan))
        simulations = _Keys(keys, end), LimpBody(examples, tuple(sides)), braking
        mixed = mix(shaping.flow, simulations, first, max(end - RETURN, end / 2), times)
        samples[..., : channels.FACE] = mixed.reshape(len(times), examples, -1)
    points = splines.fit(samples, loop=False)
    points[-3:] = 0.0  # so it ends at rest
    poses = np.where(np.abs(points) < 1e-9, 0.0, points).swapaxes(0, 1).astype(np.float32)
    reached = np.interp([*marks, plain.entry], mapped(times), times)
    marks = np.where(np.isin(np.arange(len(marks)), (STROKE, HOLD, END)), marks, reached[:-1])
    entry = float(reached[-1])
    return replace(plain, poses=poses, marks=marks, entry=entry, plain=plain, shaping=shaping)


def _moves_arm(verb: Verb, side: int) -> bool:
    return bool(verb.poses[..., 3 * SHOULDER[side] : 3 * UPPER_ARM[side] + arm.FREEDOMS].any())


@dataclass(frozen=True)
class _Keys:
    """They take over by the map, on their distance from the mixed state."""

    path: Path
    end: float

    def start(self, state: State, until: float) -> Path:
        own = State.on(self.path, state.time)
        place, velocity = state.place - own.place, state.velocity - own.velocity
        joined = min(state.time + RETURN, self.end)
        offset = adm.take_over(state.time, joined, place, velocity, 0 * place)
        return lambda times: self.path(times) + offset(times)


@dataclass(frozen=True)
class LimpBody:
    """Arms that swing from the shoulder under gravity, on a trunk that springs back upright."""

    examples: int
    sides: tuple[int, ...]
    tone: float = 1.0  # scales all that the joints themselves do

    def start(self, state: State, until: float) -> Path:
        arms, rest = records(self.examples, arm.ARM), rest_row()
        joints = [slice(arm.FIRST[side], arm.FIRST[side] + arm.FREEDOMS) for side in self.sides]

        def weigh(side: int, angles: Array, speeds: Array | float) -> Array:
            arms["angles"], arms["speeds"] = angles, speeds
            arm.weigh_arms(arms, side)
            return np.array(arms["torques"])

        # At rest the body beside it bears what its weight would still do.
        borne = [weigh(side, rest[own], 0.0) for side, own in zip(self.sides, joints, strict=True)]

        def accelerations(_: float, places: Array, velocities: Array) -> Array:
            x, v = places.reshape(self.examples, -1), velocities.reshape(self.examples, -1)
            result = -SPRING[0] * (SPRING[0] * x + 2 * SPRING[1] * v)
            for side, own, bearing in zip(self.sides, joints, borne, strict=True):
                angles = rest[own] + x[:, own]
                past = angles - np.clip(angles, *LIMITS[own].T)
                held = TONE * x[:, own] + DAMPING * v[:, own] + STOPS * past + bearing
                torques = weigh(side, angles, v[:, own]) - self.tone * held
                inertia = arms["inertia"][..., : torques.shape[1]]  # less its padding
                result[:, own] = np.linalg.solve(inertia, torques[..., None])[..., 0]
            return np.asarray(result.ravel())

        return integrate(accelerations, state, until, "RK23", 1e-3)
