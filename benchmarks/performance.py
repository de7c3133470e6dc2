"""How often an agent that mimics a video does the right kind of thing. The footage is synthetic.

python benchmarks/performance.py ACCAD_FOLDER [--set tuning] [--characters C ...] [--clips F ...]

The set's clips are left out of the graph, and rendered on the characters in turn, each from a
random side, over clutter, with a shadow, flicker, noise and MPEG-4 compression. `--clips` films
other files instead. A kind is measured in the same way from the clip and from the agent as drawn.
"""

import argparse
import itertools
import math
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

import shosa
from shosa.formats.clips import load_clip
from shosa.motion.kinematics import BLANK_FACE, Pose
from shosa.motion.skeleton import HEAD, HIPS, REFERENCE
from shosa.scenes.characters import character_named
from shosa.scenes.files import Backdrop, load_scene
from shosa.view import View

SETS = {
    "tuning": "A2 A7 A13 A14 B3 B12 B19 B25 C01 C03 C05 C14",
    "report": "A4 A5 A15 B2 B6 B9 B13 B24 B26 B27 C02 C04 C12 C18 C27",
}
KINDS = ("stand", "walk", "run", "hop", "crouch")
SIZE, FPS, EMPTY, LONGEST = (480, 360), 15, 0.6, 8.0  # pixels; s of empty room, and of a clip
NOISE, FLICKER = 6.0, 0.02  # levels of 255, and a share of the light
KEY = (0.0, 1.0, 0.0)
RATE, LAG = 30, 8  # samples a second; and how many the agent begins after its command


def kinds_of(positions, skeleton):
    """For each of (samples, bones, 3), scaled to the reference body and blurred by 0.25 s."""
    hips = positions[:, HIPS] * REFERENCE.leg_length / skeleton.leg_length
    velocity = np.gradient(hips, 1 / RATE, axis=0)
    head = positions[:, HEAD, 1] / skeleton.rest[HEAD, 1]
    rows = np.column_stack([np.hypot(*velocity[:, ::2].T), abs(velocity[:, 1]), head])
    speed, bounce, head = gaussian_filter1d(rows, 0.25 * RATE, axis=0, mode="nearest").T
    return np.select([head < 0.8, speed > 2.2, bounce > 0.42, speed > 0.35], [4, 2, 3, 1], 0)


def clutter(random):
    picture = np.full((SIZE[1], SIZE[0], 3), random.uniform(90, 200, 3), np.uint8)
    for _ in range(160):
        colour = (random.uniform(40, 220) + random.normal(0, 30, 3)).clip(0, 255).tolist()
        corner = random.integers(0, SIZE)
        other = (corner + random.integers(-60, 60, 2)).tolist()
        if (shape := random.integers(3)) == 2:
            cv2.circle(picture, corner.tolist(), int(random.integers(4, 25)), colour, -1)
        else:
            (cv2.rectangle, cv2.line)[shape](picture, corner.tolist(), other, colour, 4 * shape - 1)
    return cv2.GaussianBlur(picture, (0, 0), 0.8).astype(np.float32)


def poses_of(path, character):
    clip = load_clip(path, skeleton=character.skeleton)
    seconds = np.arange(0.1, min(clip.times[-1] - 0.2, LONGEST), 1 / RATE)
    frames = clip.first + np.round(seconds / clip.frame_time).astype(int)
    return [each[frames.clip(max=len(clip.hips) - 1)] for each in clip.in_world()]


def film(view, character, positions, orientations, random, out):
    yaw, (low, high) = random.uniform(0, math.tau), np.percentile(positions[:, HIPS], (0, 100), 0)
    camera, tall = view.camera, character.skeleton.rest[HEAD, 1]
    camera.field_of_view = math.radians(45)
    target = (low + high) / 2 * (1, 0, 1) + (0, 0.6 * tall, 0)
    camera.look(target, yaw=yaw, pitch=random.uniform(0.03, 0.25), distance=2.5 * tall)
    while not (abs(camera.project(positions.reshape(-1, 3)) / SIZE - 0.5) < 0.44).all():
        camera.distance *= 1.05

    def render(bodies):
        view.draw(bodies)
        return np.asarray(view.screenshot().convert("RGB"), np.float32)

    empty, room = render([]), clutter(random)
    writer = cv2.VideoWriter(str(out), cv2.VideoWriter.fourcc(*"mp4v"), FPS, SIZE)
    poses = zip(positions[:: RATE // FPS], orientations[:: RATE // FPS], strict=True)
    bodies = [[(character, Pose(*pose, BLANK_FACE))] for pose in poses]
    for shown in [[]] * round(EMPTY * FPS) + bodies:
        seen = render(shown)
        keyed = (seen[..., 1] > 2 * seen[..., ::2].max(axis=2) + 40)[..., None]
        picture = np.where(keyed, room * (seen[..., 1] / empty[..., 1])[..., None], seen)
        picture *= random.normal(1, FLICKER)
        picture += NOISE * random.standard_normal(picture.shape, np.float32)
        writer.write(picture.clip(0, 255).astype(np.uint8)[..., ::-1].copy())
    writer.release()


def played(video, motions, samples):
    """Returns the kinds, and the seconds that matching took."""
    stage = shosa.Stage()
    agent, began = stage.add_agent("ren"), time.process_time()
    agent.mimic(video, motions=motions)
    seconds, positions = time.process_time() - began, []
    for _ in range(LAG + samples):
        stage.step(1 / RATE)
        positions.append(agent.positions)
    return kinds_of(np.array(positions[LAG:]), character_named("ren").skeleton), seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--set", choices=SETS, default="report")
    parser.add_argument("--characters", nargs="+", default=["hana"])
    parser.add_argument("--clips", nargs="+", type=Path)
    parser.add_argument("--sides", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder in which the videos are kept")
    given = parser.parse_args()
    files, codes = sorted(given.folder.glob("*.bvh")), SETS[given.set].split()
    filmed = given.clips or [file for file in files if file.stem.split("_")[1] in codes]
    motions = [file for file in files if file not in filmed]
    characters = itertools.cycle(map(character_named, given.characters))
    counts, costs = np.zeros((len(KINDS), len(KINDS)), int), []
    with tempfile.TemporaryDirectory() as scratch, View(SIZE, offscreen=True) as view:
        view.show_scene(replace(load_scene("floor"), backdrop=Backdrop(KEY, KEY, grid=False)))
        for index, (path, side) in enumerate(itertools.product(filmed, range(given.sides))):
            character, random = next(characters), np.random.default_rng([len(codes), index])
            video = (given.keep or Path(scratch)) / f"{path.stem}-{side}.mp4"
            positions, orientations = poses_of(path, character)
            if not video.exists():
                film(view, character, positions, orientations, random, video)
            truth = kinds_of(positions, character.skeleton)
            found, seconds = played(video, motions, len(truth))
            np.add.at(counts, (truth, found), 1)
            costs.append(seconds / (EMPTY + len(truth) / RATE))
            print(f"{video.stem:36} {character.name:28} {(truth == found).mean():4.0%}", flush=True)

    print(f"\n{'filmed':8}{'seconds':>8}" + "".join(f"{kind:>8}" for kind in KINDS))
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    for kind, row, share in zip(KINDS, counts, shares, strict=True):
        print(f"{kind:8}{row.sum() / RATE:8.1f}" + "".join(f"{each:8.0%}" for each in share))
    print(f"right: {counts.trace() / counts.sum():.1%} of {counts.sum() / RATE:.0f} s")
    print(f"always the commonest kind: {counts.sum(axis=1).max() / counts.sum():.1%}")
    print(f"matching takes {np.median(costs):.2f} of the video's length")


if __name__ == "__main__":
    main()
