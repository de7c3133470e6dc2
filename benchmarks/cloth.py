"""Measures cloth and hair: python benchmarks/cloth.py [--only bow sit | --random 20]

In each gesture, gait and posture: how far what hangs sinks into the body, and how far a seek leaves
it from where playing at another frame rate did. A random trial is any gesture, with any adverbs,
while standing, walking, running or going down to the floor.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import KDTree

import shosa
from shosa.motion.kinematics import Pose
from shosa.motion.mesh import Skin
from shosa.motion.skeleton import BONE_COUNT, BONES
from shosa.motion.skinning import dual_quaternions, joints_of, skinned
from shosa.verbs.adverbs import ADVERBS
from shosa.view.secondary_motion import SecondaryMotion

HANGING = (
    "Sleeve2",
    "Sleeve3",
    "Sleeve4",
    "Cord2",
    "Cord3",
    "Cord4",
    "SideLock",
    "Ribbon",
    "petals",
)
BODY = ("hips", "spine", "hest", "neck", "head", "jaw", "Hakama")
NEAR = 0.05  # m from a vertex, within which its normal tells inside from outside
BASES = ("stand", "stand", "stand", "walk", "turn", "run", "squat", "kneel", "sit")
SECONDS, FRAME = 6.0, 1 / 24

Act = Callable[[shosa.Agent], object]


def acts() -> dict[str, Act]:
    gestures = "wave bow cheer clap beckon point present shrug think show-width show-height nod"
    found: dict[str, Act] = {n: lambda a, n=n: a.play(n) for n in gestures.split()}  # type: ignore[misc]
    for name in ("squat", "kneel-one", "kneel", "sit"):
        found[name] = lambda agent, name=name: agent.assume(name)  # type: ignore[misc]
    found["walk"] = lambda agent: agent.go_to(0, 5)
    found["turn"] = lambda agent: agent.go_to(0.5, -2)
    found["run"] = lambda agent: (agent.set_adverbs(run=1), agent.go_to(3, 11))
    return found


def random_acts(count: int, seed: int) -> dict[str, Act]:
    rng, found = np.random.default_rng(seed), {}
    with shosa.Stage() as stage:
        gestures, bases = sorted(stage.gestures), {"stand": lambda _: None} | acts()
    for trial in range(count):
        gesture, base = str(rng.choice(gestures)), str(rng.choice(BASES))
        adverbs = dict(zip(ADVERBS, rng.uniform(-1, 1, len(ADVERBS)).tolist(), strict=True))

        def act(
            agent: shosa.Agent, chosen: tuple[Act, str] = (bases[base], gesture), how: Any = adverbs
        ) -> None:
            agent.set_adverbs(**how)
            chosen[0](agent)
            agent.play(chosen[1])

        found[f"{trial} {base} {gesture}"] = act
    return found


def depths(skin: Skin, pose: Pose) -> np.ndarray:
    """For each hanging vertex, metres behind the nearest of the body's; negative in front."""
    assert skin.springs
    names = [*BONES, *(joint.name for joint in skin.springs.joints)]
    hangs, is_body = (np.array([any(w in n for w in ws) for n in names]) for ws in (HANGING, BODY))
    is_body &= [not name.endswith("A") or "Hakama" not in name for name in names]  # inner walls
    motions = dual_quaternions(skin, *joints_of(pose))
    points, normals = np.concatenate([skinned(part, motions) for part in skin.parts], axis=1)
    joints = np.concatenate([part.bones[:, 0] for part in skin.parts])
    is_plain = np.concatenate(
        [np.full(len(p.bones), p.material.texture is None) for p in skin.parts]
    )
    is_face = np.concatenate([np.full(len(p.bones), bool(p.material.features)) for p in skin.parts])
    body = is_body[joints] & (~is_plain | is_face)
    gaps, nearest = KDTree(points[body]).query(points[hangs[joints]])
    behind = np.vecdot(points[body][nearest] - points[hangs[joints]], normals[body][nearest])
    return np.where(gaps < NEAR, behind, -gaps)


def measure(
    character: str, act: Act, path: Path, every: int = 7, seed: int = 3
) -> tuple[float, float, float]:
    """The share of hanging vertices over 1 cm deep, the deepest, and a seek's worst error.

    They are measured once in so many frames.
    """
    with shosa.Stage(scene="floor", seed=seed, record=path) as stage:
        agent = stage.add_agent("sitter", character=character)
        stage.step(1.0)
        act(agent)
        stage.step(SECONDS)
    recording, playing, sunk, errors = shosa.open_recording(path), SecondaryMotion(), [], []
    for frame, time in enumerate(np.arange(0, recording.duration, FRAME).tolist()):
        playing.seek(recording, time)
        if frame % every == 0 and time > 1:
            ((who, played),) = playing.bodies(recording.stage)
            sunk.append(depths(who.load_skin(), played))
            seeking = SecondaryMotion()
            seeking.seek(recording, time)
            ((_, sought),) = seeking.bodies(recording.stage)
            apart = (joints_of(sought)[0] - joints_of(played)[0])[BONE_COUNT:]
            errors.append(np.linalg.norm(apart, axis=1).max())
    return float(np.mean(np.array(sunk) > 0.01)), float(np.max(sunk)), float(max(errors))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=acts(), default=list(acts()))
    parser.add_argument("--random", type=int, metavar="TRIALS")
    parser.add_argument("--seed", type=int, default=3)
    options = parser.parse_args()
    chosen = {name: acts()[name] for name in options.only}
    if options.random:
        chosen = random_acts(options.random, options.seed)
    print(f"{'':30}{'sunk':>8}{'deepest':>10}{'seek':>10}")
    for name, act in chosen.items():
        for character in ("hana", "ren"):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "take.shosa")
                share, deepest, error = measure(character, act, path, seed=options.seed)
            print(f"{name:24}{character:6}{share:8.2%}{deepest * 1e3:7.0f} mm{error * 1e3:7.1f} mm")


if __name__ == "__main__":
    main()
