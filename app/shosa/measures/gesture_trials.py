"""The RCC of gestures: a new one is asked for every τ, and D is the distance to its pose."""

import functools
import math

import numpy as np

from shosa.measures.continuity import COARSE_RATE, continuity_ratio
from shosa.measures.goals import BODIES, Goals
from shosa.measures.rcc import RATE
from shosa.measures.scores import Score, scored
from shosa.motion.jit import Array
from shosa.motion.skeleton import HAND, HEAD, LOWER_ARM, UPPER_ARM
from shosa.stage.agent import Agent
from shosa.stage.inside import cast_of
from shosa.stage.stage import Stage

VERBS = ("bow", "cheer", "show-width", "shrug", "think")
"""They own both arms, so each replaces the one before, and they stand still when held."""
JOINTS = [HEAD, *UPPER_ARM, *LOWER_ARM, *HAND]
ARRIVED = 1.0  # cm
SETTLING = 6.0  # s after which any held gesture stands still
CLOSELY_WATCHED = 4.0  # s of a trial that are run again for jerk and continuity
LEAST_STEP = 4.0  # rad/s² at 240 Hz; the ratio of a smaller step would be rounding


@functools.cache
def _poses() -> Array:
    """Where each verb holds the joints."""
    poses = []
    for name in VERBS:
        stage = Stage()
        agent = stage.add_agent("hana")
        agent.set_idle(0)
        agent.play(name, hold=True)
        stage.step(SETTLING)
        poses.append(agent.positions[JOINTS])
    return np.array(poses)


def _bodies(transition: str) -> tuple[Stage, list[Agent], list[int]]:
    """A stage of still agents, and their rows."""
    stage = Stage()
    agents = [stage.add_agent(f"body {index}") for index in range(BODIES)]
    for agent in agents:
        agent.set_idle(0)
        agent.set_transition(transition)
    stage.step(SETTLING)
    return stage, agents, [cast_of(stage).members[agent.name].row for agent in agents]


def _smoothness(transition: str, asked: Array, tau: float) -> tuple[float, float]:
    """The wrists' peak jerk at 240 Hz, and the worst continuity ratio of those joints."""
    wrists: dict[int, list[Array]] = {}

    def perform(rate: int) -> Array:
        (stage, agents, rows), rotations = _bodies(transition), []
        cast, wrists[rate] = cast_of(stage), []
        for verbs in asked[: max(2, round(CLOSELY_WATCHED / tau))]:
            for agent, verb in zip(agents, verbs, strict=True):
                agent.play(VERBS[verb], hold=True)
            for _ in range(round(min(tau, SETTLING) * COARSE_RATE) * rate // COARSE_RATE):
                stage.step(1 / rate)
                rotations.append(cast.rotations[np.ix_(rows, JOINTS)].reshape(-1, 4))
                wrists[rate].append(cast.positions[np.ix_(rows, HAND)])
        return np.array(rotations)

    ratio = continuity_ratio(perform, floor=LEAST_STEP)
    jerks = np.linalg.norm(np.diff(wrists[COARSE_RATE], 3, axis=0), axis=-1) * COARSE_RATE**3
    return float(jerks.max()), ratio


def try_gestures(transition: str, plan: Goals) -> Score:
    """D is the joints' mean distance in centimetres. `acceleration` is that of the hands."""
    rng, wanted = np.random.default_rng([plan.seed, round(1000 * plan.tau)]), _poses()
    asked = np.cumsum(rng.integers(1, len(VERBS), (plan.count, BODIES)), axis=0) % len(VERBS)
    stage, agents, rows = _bodies(transition)
    cast = cast_of(stage)
    frames, tallies = [cast.positions[rows][:, JOINTS]], []
    for verbs, count in zip(asked, np.diff(plan.changes), strict=True):
        for agent, verb in zip(agents, verbs, strict=True):
            agent.play(VERBS[verb], hold=True)
        for _ in range(count):
            stage.step(1 / RATE)
            frames.append(cast.positions[rows][:, JOINTS])
        distances = 100 * np.linalg.norm(frames[-count - 1 :] - wanted[verbs], axis=-1).mean(-1)
        under_way = np.minimum.accumulate(distances)[:-1] >= ARRIVED
        change = np.diff(distances, axis=0) * under_way
        columns = np.maximum(-change, 0), np.abs(change), under_way / RATE
        tallies.append(np.pad(np.sum(columns, axis=1).T, ((0, 0), (0, 2))))  # no foot is measured
    hands = np.diff(np.array(frames)[:, :, -2:], 2, axis=0) * RATE**2
    acceleration = math.sqrt((hands**2).sum(axis=-1).mean()) if len(hands) else math.nan
    score = scored(np.concatenate(tallies), plan.tau, "pose", plan.seed, (acceleration, math.nan))
    jerk, continuity = _smoothness(transition, asked, plan.tau)
    return score._replace(jerk=jerk, continuity=continuity)
