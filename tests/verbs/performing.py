"""Sets agents on a stage and films them, through the public API."""

import numpy as np
from scipy.spatial.transform import Rotation

import shosa
from shosa.motion.skeleton import BONE

WRISTS = [BONE["leftHand"], BONE["rightHand"]]


def alone(character="hana", *, idle=1.0, seed=0, **adverbs):
    """A stage, and its one agent with the adverbs settled."""
    stage = shosa.Stage(seed=seed)
    agent = stage.add_agent(character)
    agent.set_idle(idle)
    agent.set_adverbs(**adverbs)
    stage.step(4.0)
    return stage, agent


def film(stage, agent, seconds, rate=60, what="positions"):
    frames = []
    for _ in range(round(seconds * rate)):
        stage.step(1 / rate)
        frames.append(getattr(agent, what))
    return np.array(frames)


def story(events):
    return [(event.kind, event.name, event.action) for event in events]


def orientation(agent, bone):
    """The rotation of a bone of the spine in the world, composed by scipy."""
    spine = ("hips", "spine", "chest", "upperChest", "neck", "head")
    turned, rotations = Rotation.identity(), agent.rotations
    for name in spine[: spine.index(bone) + 1]:
        turned *= Rotation.from_quat(rotations[BONE[name]])
    return turned


def degrees_between(a, b):
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), np.vecdot(a, b)))
