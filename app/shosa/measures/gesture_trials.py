"""The RCC of gestures: a new one is asked for every τ, and D is the distance to its pose."""

import functools
import math

import numpy as np

from shosa.measures.goals import BODIES, Goals
from shosa.measures.rcc import RATE
from shosa.measures.scores import Score, scored
from shosa.motion.jit import Array
from shosa.motion.skeleton import HAND, HEAD, LOWER_ARM, UPPER_ARM
from shosa.stage.inside import cast_of
from shosa.stage.stage import Stage
from shosa.verbs.library import built_in

JOINTS = [HEAD, *UPPER_ARM, *LOWER_ARM, *HAND]
ARRIVED = 1.0  # cm
SETTLING = 6.0  # s after which any held gesture stands still


@functools.cache
def _poses() -> dict[str, Array]:
    """Each gesture that stands still when held, and where it holds the joints.

    Only those with both arms are asked for: any other would join the one before, not replace it.
    """
    library, poses = built_in(), {}
    for name in library.gestures:
        verb = library.gesture(name)
        if not verb.repeats and {"left-arm", "right-arm"} <= set(verb.parts):
            stage = Stage()
            agent = stage.add_agent("hana")
            agent.set_idle(0)
            agent.play(name, hold=True)
            stage.step(SETTLING)
            poses[name] = agent.positions[JOINTS]
    return poses


def try_gestures(transition: str, plan: Goals) -> Score:
    """D is the joints' mean distance in centimetres. `acceleration` is that of the hands."""
    names, wanted = list(_poses()), np.array(list(_poses().values()))
    rng = np.random.default_rng([plan.seed, round(1000 * plan.tau)])
    asked = np.cumsum(rng.integers(1, len(names), (plan.count, BODIES)), axis=0) % len(names)
    stage = Stage()
    agents = [stage.add_agent(f"body {index}") for index in range(BODIES)]
    for agent in agents:
        agent.set_idle(0)
        agent.set_transition(transition)
    stage.step(SETTLING)
    cast = cast_of(stage)
    rows = [cast.members[agent.name].row for agent in agents]
    frames, tallies = [cast.positions[rows][:, JOINTS]], []
    for verbs, count in zip(asked, np.diff(plan.changes), strict=True):
        for agent, verb in zip(agents, verbs, strict=True):
            agent.play(names[verb], hold=True)
        for _ in range(count):
            stage.step(1 / RATE)
            frames.append(cast.positions[rows][:, JOINTS])
        distances = 100 * np.linalg.norm(frames[-count - 1 :] - wanted[verbs], axis=-1).mean(-1)
        under_way = np.minimum.accumulate(distances)[:-1] >= ARRIVED
        change = np.diff(distances, axis=0) * under_way
        columns = np.maximum(-change, 0), np.abs(change), under_way / RATE, change * math.nan
        tallies.append(np.sum(columns, axis=1).T)
    hands = np.diff(np.array(frames)[:, :, -2:], 2, axis=0) * RATE**2
    acceleration = math.sqrt((hands**2).sum(axis=-1).mean()) if len(hands) else math.nan
    return scored(np.concatenate(tallies), plan.tau, "pose", plan.seed, (acceleration, math.nan))
