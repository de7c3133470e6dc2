"""Measures verbs built from the Bandai Namco styles, as Hana performs them.

Run `shosa fetch bandai` first, or give the folder of the clips as the argument.
"""

import copy
import functools
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.spatial.transform import Rotation, Slerp

import shosa
from shosa.formats.sets import fetched_sets
from shosa.measures import continuity_ratio
from shosa.motion import channels
from shosa.motion.clip_angles import clip_rotations
from shosa.motion.skeleton import HAND, HEAD, HIPS, SHOULDER, SPINE
from shosa.verbs.captured.bake import canonical
from shosa.verbs.captured.draft import Draft, DraftClip
from shosa.verbs.captured.dtw import align
from shosa.verbs.captured.recipes import drafts
from shosa.verbs.files import read_verb
from shosa.verbs.verb import READY
from shosa.verbs.warp import warp_curve

DT = 1 / 30
JOINTS = [HIPS, *range(SPINE, HEAD + 1), *(first + k for first in SHOULDER for k in range(4))]
FINGERTIP = HAND[1] + 9


class Played(NamedTuple):
    when: np.ndarray  # the phase of a gesture, or the share of a stride
    angles: np.ndarray  # before the hands are kept clear of the body
    rotations: np.ndarray  # as drawn
    hand: np.ndarray


def play(path: Path, at: dict[str, float], *, walks: bool = False) -> Played:
    stage = shosa.Stage()
    name, agent = stage.load_verb(path), stage.add_agent("hana")
    agent.set_idle(0)
    agent.set_adverbs(**{axis: value for axis, value in at.items() if axis in agent.adverbs})
    agent.go_to(0, 100 * walks)
    stage.step(6.0)
    cast, frames = stage._simulation.cast, []

    def note(when: float) -> None:
        angles = cast.gesture_layer.rows[0, : channels.ANGLES].reshape(-1, 3).copy()
        frames.append((when, angles, agent.rotations, agent.positions[FINGERTIP]))
        stage.step(DT)

    if walks:
        for _ in range(60):
            note(cast.base_poses[0].cycle % 1)
    else:
        agent.play(name)
        while running := stage.probe.agent("hana").performances:
            note(running[0].phase)
    return Played(*map(np.array, zip(*frames, strict=True)))


def return_errors(draft: Draft, clip: DraftClip, path: Path) -> list[float]:
    """Degrees RMS from the clip, at its own adverbs: of the verb's angles, and as drawn."""
    performance, played = draft.performance(clip), play(path, clip.at, walks=draft.kind == "walk")
    if draft.kind == "walk":
        times = PchipInterpolator((0, 0.5, 1), clip.times)(played.when)
    else:
        verb = read_verb(path)
        phases, seconds = warp_curve(verb, clip.at)
        ready = clip.times[1] - np.interp(verb.marks[READY], phases, seconds)
        times = ready + np.interp(played.when, phases, seconds)
    within, errors = (times >= clip.times[0]) & (times <= clip.times[-1]), []
    for rotations in (clip_rotations(played.angles), played.rotations):
        squares = []
        for bone in JOINTS:
            source = Rotation.from_quat(performance.clip.rotations[:, bone])
            source = performance.ground[1] * source if bone == HIPS else source
            wanted = Slerp(performance.times, source)(times[within])
            squares += [(wanted.inv() * Rotation.from_quat(rotations[within, bone])).magnitude()]
        errors.append(float(np.degrees(np.sqrt(np.mean(np.square(squares))))))
    return errors


def unwarped(draft: Draft) -> Draft:
    """The same trimmed clips, each only stretched evenly to the others' length."""
    twin, times = copy.deepcopy(draft), np.array([clip.times for clip in draft.clips])
    shares = ((times - times[:, :1]) / np.ptp(times, axis=1, keepdims=True)).mean(axis=0)
    for clip in twin.clips:
        clip.times = (clip.times[0] + shares * (clip.times[-1] - clip.times[0])).round(3).tolist()
    return twin


def amplitude(draft: Draft, path: Path, played: Played) -> float:
    """How far the hand swings between a wave's key-times, or else how far it gets from rest."""
    beats = [key for key, name in enumerate(draft.key_times) if name == "beat"]
    if not beats:
        return float(np.linalg.norm(played.hand - played.hand[0], axis=1).max())
    keys = canonical(np.array([clip.times for clip in draft.clips]))
    first, last = keys[[beats[0], beats[-1]]] - keys[1] + read_verb(path).marks[READY]
    return float(
        np.sqrt(played.hand[(played.when > first) & (played.when < last)].var(axis=0).sum())
    )


def midway(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first + second[align(first, second)[1].round().astype(int)]) / 2


def compare_warps(draft: Draft, path: Path) -> None:
    """Blend each pair of opposite styles half and half. The normal style is the one left out."""
    for label, version in (("with", draft), ("without", unwarped(draft))):
        version.write(path)
        normal = play(path, {})
        normal_size, blends, left_out = amplitude(version, path, normal), [], []
        for axis in (axis for clip in version.clips for axis in clip.at if clip.at == {axis: 1}):
            pair = copy.deepcopy(version)
            pair.clips = [clip for clip in pair.clips if clip.at in ({axis: 1}, {axis: -1})]
            pair.write(path)
            low, blend, high = played = [play(path, {axis: value}) for value in (-1, 0, 1)]
            sizes = [amplitude(pair, path, each) for each in played]
            kept = 2 * sizes[1] / (sizes[0] + sizes[2])
            blends.append((kept, align(blend.hand, midway(low.hand, high.hand))[0]))
            left_out.append((sizes[1] / normal_size, align(blend.hand, normal.hand)[0]))
        for kind, figures in (("blends", blends), ("left out", left_out)):
            kept, error = np.mean(figures, axis=0)
            print(f"  {kind}, {label} the warp: amplitude {kept:.0%}, error {100 * error:.1f} cm")


def interrupt(paths: list[Path], seed: int, rate: int) -> np.ndarray:
    rng, stage = np.random.default_rng(seed), shosa.Stage()
    names, agent = [stage.load_verb(path) for path in paths], stage.add_agent("hana")
    frames = []
    for _ in range(6):
        agent.set_adverbs(**{axis: rng.uniform(-0.7, 0.7) for axis in ("mood", "energy")})
        agent.play(names[rng.integers(len(names))])
        for _ in range(int(rng.integers(4, 60)) * rate // 30):
            stage.step(1 / rate)
            frames.append(agent.rotations[JOINTS])
    return np.array(frames)


def main() -> None:
    clips = Path(sys.argv[1]) if sys.argv[1:] else fetched_sets()["bandai"]
    with tempfile.TemporaryDirectory() as temporary:
        folder, gestures = Path(temporary), []
        for name, draft in drafts("bandai", clips).items():
            draft.find_key_times()
            draft.write(path := folder / f"{name}.toml")
            errors = np.array([return_errors(draft, clip, path) for clip in draft.clips])
            print(name)
            for label, each in zip(("the verb", "as drawn"), errors.T, strict=True):
                over = f"{(each > 2).sum()} of {len(each)} over 2°"
                print(f"  {label}: median {np.median(each):.2f}°, worst {each.max():.2f}°, {over}")
            if draft.kind == "gesture":
                gestures.append(path)
                compare_warps(draft, folder / "trial.toml")
        runs = [functools.partial(interrupt, gestures, seed) for seed in range(60)]
        ratios = [continuity_ratio(run, floor=4.0) for run in runs]
        print(f"continuity ratio: median {np.median(ratios):.2f}, worst {max(ratios):.2f}")


if __name__ == "__main__":
    main()
