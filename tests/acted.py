"""Synthetic clips: what an agent does, written as BVH."""

import functools
import io

import numpy as np

import shosa
from shosa.formats.bvh_writer import write_bvh
from shosa.motion.skeleton import REFERENCE

DT = 1 / 30


@functools.cache
def _act(verb, before, pace, **adverbs):
    stage = shosa.Stage()
    agent = stage.add_agent("hana", at=(40, -25), facing=2.0)
    agent.set_idle(0)
    agent.set_adverbs(**adverbs)
    stage.step(3.0)
    frames = [(agent.positions[0], agent.rotations)] * round(before / DT)
    action = agent.go_to(44.5, -27) if verb == "walk" else agent.play(verb)
    ended = False
    while not ended:
        events = stage.step(DT * (pace(len(frames) * DT - before) if pace else 1))
        ended = any(each.action == action and each.kind != "started" for each in events)
        frames.append((agent.positions[0], agent.rotations))
    hips, rotations = map(np.array, zip(*frames, *frames[-1:] * 15, strict=True))
    file = io.BytesIO()
    write_bvh(file, REFERENCE, hips, rotations, DT)
    return file.getvalue()


def act(path, verb, before=0.5, pace=None, **adverbs):
    """It stands for `before` seconds first. `pace(seconds)` is how fast time then runs."""
    path.write_bytes(_act(verb, before, pace, **adverbs))
    return path
