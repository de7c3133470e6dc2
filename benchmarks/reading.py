"""Measures the import of motion.

python benchmarks/reading.py FOLDER [--each]   how faithfully every motion under it is retargeted
python benchmarks/reading.py --large           the time and memory that a 100 MB BVH takes (Linux)
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from shosa.errors import ShosaError
from shosa.formats import clips
from shosa.formats.mapping import Overrides
from shosa.motion.clip_angles import clip_angles
from shosa.motion.quaternions import angle, rotate
from shosa.motion.retarget import space
from shosa.motion.retarget.body import ARMS, LEGS
from shosa.motion.retarget.pipeline import retarget
from shosa.motion.skeleton import BONES, FOOT, HAND, LOWER_ARM, LOWER_LEG, REFERENCE, TOES

COLUMNS = ("aim", "hinge", "wrist", "ankle", "floor", "sunk", "slip", "source")
LEGEND = """aim: degrees between a limb bone and the source's, the worst bone's 95th percentile
hinge: degrees by which elbows and knees leave their hinges, likewise
wrist, ankle: degrees of twist from elbow to hand, and from shin to foot, likewise
floor, sunk: cm from the floor of the lowest sole while a foot is planted (median), and the deepest
slip, source: mean cm/s of a planted ball of the foot, and of the source's"""
PLANTED = 0.15  # m/s, in the source
LARGE = 100_000_000  # bytes


def measure(path: Path, take: str) -> list[float]:
    capture = clips.read_capture(path, take)
    result = retarget(capture, REFERENCE, Overrides())
    clip, scale = result.clip, REFERENCE.leg_length / result.leg_length
    ours = clip.in_world()[0][clip.first :].swapaxes(0, 1)
    world = rotate(space.righting(result.up), capture.positions[:, clip.first :]) * scale
    theirs = {BONES.index(bone): world[joint] for bone, joint in result.joints.items()}
    pairs = [pair for limb in LEGS + ARMS for pair in (limb[:2], limb[1:])]
    aim = np.array([angle(ours[b] - ours[a], theirs[b] - theirs[a]) for a, b in pairs]).T
    angles = (clip_angles(clip.rotations[clip.first :]) + np.pi) % (2 * np.pi) - np.pi
    turns = (
        aim,
        angles[:, [*LOWER_ARM, *LOWER_LEG], 2],
        angles[:, LOWER_ARM, 0] + angles[:, HAND, 0],
        angles[:, FOOT, 1],
    )
    figures = [np.degrees(np.percentile(np.abs(each), 95, axis=0).max()) for each in turns]
    soles = [*FOOT, *TOES]
    lowest = (ours[soles, :, 1] - REFERENCE.rest[soles, 1, None]).min(axis=0)[1:]
    balls = [toes if toes in theirs else foot for foot, toes in zip(FOOT, TOES, strict=True)]
    slip, source = (
        np.linalg.norm(np.diff([body[b][:, ::2] for b in balls], axis=1), axis=2) / clip.frame_time
        for body in (ours, theirs)
    )
    planted = (source < PLANTED) & (ours[balls, 1:, 1] - REFERENCE.rest[balls, 1, None] < 0.04)
    if not planted.any():
        return figures + [np.nan] * 4
    floor = np.median(np.abs(lowest[planted.any(axis=0)]))
    feet = floor, max(-lowest.min(), 0), slip[planted].mean(), source[planted].mean()
    return figures + [100 * figure for figure in feet]


def survey(folder: Path, each: bool) -> None:
    groups = defaultdict(list)
    print(LEGEND, f"\n\n{'':52}", *(f"{name:>6}" for name in COLUMNS))
    for path in sorted(folder.rglob("*")):
        if path.suffix.lower() not in clips.MOTION_SUFFIXES:
            continue
        try:
            for take in clips.takes_of(path):
                figures = measure(path, take)
                groups["/".join(path.relative_to(folder).parts[:-1][:2])].append(figures)
                if each:
                    _row(f"{path.stem[:20]} {take}", figures)
        except ShosaError as error:
            print("refused:", path.name, str(error).rpartition(f"{path}: ")[2][:90])
    for name, rows in groups.items():
        _row(f"{name}: median of {len(rows)}", np.nanmedian(rows, axis=0))
        _row("    worst", np.nanmax(rows, axis=0))


def _row(title: str, figures: list[float]) -> None:
    print(f"{title:53.53}", *(f"{figure:6.1f}" for figure in figures))


def large() -> None:
    """A walk that Shosa exports, repeated. It is read in a process of its own."""
    from shosa import Stage
    from shosa.formats.bvh_writer import write_bvh

    stage = Stage()
    agent, poses = stage.add_agent("hana"), []
    agent.go_to(0, 20)
    for _ in range(600):
        stage.step(1 / 60)
        poses.append((agent.positions[0], agent.rotations))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.bvh")
        with path.open("wb") as file:
            write_bvh(file, REFERENCE, *map(np.array, zip(*poses, strict=True)), 1 / 60)
        *head, rows = path.read_text().split("\n", path.read_text().count("\n") - len(poses))
        for share in (0.25, 1.0):
            times = int(share * LARGE) // len(rows) + 1
            head[-2] = f"Frames: {times * len(poses)}"
            path.write_text("\n".join([*head, rows * times]))
            subprocess.run([sys.executable, __file__, "--time", path], check=True)


def time_one(path: Path) -> None:
    start = time.perf_counter()
    frames = len(clips.load_clip(path).hips)
    seconds = time.perf_counter() - start
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])  # KiB
    print(
        f"{path.stat().st_size / 1e6:.0f} MB, {frames:,} frames: {seconds:.1f} s, "
        f"{peak * 1024 / 1e6:.0f} MB of memory at most"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("path", type=Path, nargs="?")
    for flag in ("--each", "--large", "--time"):
        parser.add_argument(flag, action="store_true")
    arguments = parser.parse_args()
    if arguments.time:
        time_one(arguments.path)
    elif arguments.large or not arguments.path:
        large()
    else:
        survey(arguments.path, arguments.each)
