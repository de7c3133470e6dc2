"""Samples agents' motion into arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shosa.errors import BadValueError
from shosa.export.frames import Report, reported
from shosa.motion.jit import Array
from shosa.motion.kinematics import FACE_WEIGHTS
from shosa.motion.skeleton import BONE_COUNT, HIPS
from shosa.recording import Recording

MOST_POSES = 500_000  # frames times agents: 440 MB of rotations


@dataclass(frozen=True)
class Take:
    """While its agent is away, it holds the pose before, or else the first."""

    hips: Array  # (frames, 3) in the world
    rotations: Array  # (frames, 55, 4) local
    faces: Array  # (frames, 7)
    present: Array  # (frames,)


def sample(
    recording: Recording, names: Sequence[str], times: Array, report: Report
) -> dict[str, Take]:
    """An agent that is in none of the frames has no take."""
    count = len(times)
    if count * len(names) > MOST_POSES:
        raise BadValueError(
            f"this comes to {count * len(names):,} poses, and the limit is {MOST_POSES:,}; "
            "lower the frame rate, choose one agent, or trim the recording"
        )
    takes = {
        name: Take(
            np.zeros((count, 3)),
            np.zeros((count, BONE_COUNT, 4), np.float32),
            np.zeros((count, len(FACE_WEIGHTS))),
            np.zeros(count, bool),
        )
        for name in names
    }
    for frame, time in enumerate(reported(times, "Reading the motion", report)):
        recording.seek(time)
        for (name, agent), (_, pose) in zip(
            recording.agents.items(), recording.bodies(), strict=True
        ):
            if take := takes.get(name):
                take.hips[frame], take.rotations[frame] = pose.positions[HIPS], agent.rotations
                take.faces[frame], take.present[frame] = pose.face, True
    return {name: _held(take) for name, take in takes.items() if take.present.any()}


def _held(take: Take) -> Take:
    frames = np.where(take.present, np.arange(len(take.present)), take.present.argmax())
    away = ~take.present
    latest = np.maximum.accumulate(frames)[away]
    take.hips[away], take.rotations[away] = take.hips[latest], take.rotations[latest]
    return take
