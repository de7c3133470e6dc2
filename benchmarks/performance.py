"""How often an agent that mimics a video does the right kind of thing. The footage is synthetic.

python benchmarks/performance.py FOLDER [--set tuning] [--seed N] [--characters C ...]

Somewhere under the folder are the clips of ACCAD Male1, and those of Bandai Namco and CMU that the
set names. Each is filmed twice, on the characters in turn. Once the camera takes in the whole clip
from a random side. Once it is *close*: grey, 160 x 120, and so near that a walker passes through
the picture, when only the time in which they are wholly in view counts. All footage has a shadow,
shake, zoom, changing exposure, noise and heavy compression, and some has dark clothes or a loose
coat. Each take is set against clutter, and against a plain wall.
It is matched to the synthetic takes, and to the ACCAD clips that are not in the set.
A kind is measured in the same way from the clip and from the agent as drawn.
Close videos of someone who stands in one place are also cut down to half of them, or to none.
"""

import argparse
import itertools
import math
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import av
import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

import shosa
from shosa import commands
from shosa.actions.graph.repertoire import graph_of
from shosa.formats.clips import load_clip
from shosa.graphs.vision.following import FORESIGHT, tracked
from shosa.graphs.vision.footage import Shot, Video
from shosa.graphs.vision.watching import matched, timed
from shosa.motion.kinematics import BLANK_FACE, Pose
from shosa.motion.skeleton import HAND, HEAD, HIPS, LOWER_LEG, REFERENCE, UPPER_ARM, UPPER_LEG
from shosa.scenes.characters import character_named
from shosa.scenes.files import Backdrop, load_scene
from shosa.view import View

SETS = {  # parts of the files' names
    "tuning": """_A1_ _A2_ _A4_ _A5_ _A6_ _A7_ _A13_ _A14_ _A15_ _B2_ _B9_ _B19_ _B20_ _B24_ _B25_
        _B26_ _C01_ _C02_ _C04_ _C05_ _C11_ _C12_ _C14_ _C15_ _C18_ _C20_ _C23_ _C26_ _C27_ 141_16
        16_02.amc 16_08.amc 16_21.amc 16_35.amc 16_38.amc 16_45.amc 16_46.amc 16_53.amc 16_55.amc
        bow_active bow_normal bow_happy bow_feminine bow_angry bow_giant bow_proud bow_tired bow_sad
        bow_childish bow_musical 1_run_chimpira 1_run_active 1_run_giant 1_run_normal 1_run_proud
        2_run_masculine 2_run_feminine 2_run_normal_001 1_dash_happy 1_dash_sad 1_dash_normal
        both-hands_youthful both-hands_feminine wave-left-hand_normal wave-left-hand_masculine
        wave-right-hand_active_001 wave-right-hand_exhausted_001 bye_active bye_happy bye_feminine
        bye_normal bye_tired bye_sad bye_giant respond_normal""",
    "report": """_A3_ _B10_ _B17_ _B18_ _B21_ _C13_ _C17_ _C19_ _C21_ _C22_ 09_02-daz 16_37.amc
        16_47.amc 16_48.amc 16_51.amc 16_52.amc 16_56.amc 1_dash_active 1_dash_angry 1_dash_tired
        1_run_angry 1_run_masculinity 1_run_musical 2_run_active 2_run_youthful both-hands_masculine
        wave-right-hand_youthful_001 wave-left-hand_elderly bye_proud bye_old bye_angry call_normal
        """
    + 4 * "01_01.amc 16_01.amc 16_05.amc "  # there are few clips of jumps and of bends
    + 3 * "bow_old bow_masculinity bow_chimpira bow_not-confident "
    + "_B21_ bow_old _C16_ 09_03-daz 16_49.amc 1_dash_old 1_dash_proud 16_05.amc",
}
ROOMS = {"cluttered": 40, "plain": 0}  # things in each
KINDS = ("stand", "walk", "run", "hop", "bend", "wave")
SIZE, SMALL, LONGEST = (400, 300), (160, 120), 8.0  # pixels; s of a clip
FPS = {False: 15, True: 25}  # by whether it is close
NOISE, SHAKE, QUANTISER = 4.0, 0.7, "10"  # levels of 255; pixels; MPEG-4's, from 1 to 31
ZOOM, EXPOSURE = 0.08, 0.25  # the shares by which they swing
COAT = (45, 42, 50)
KEY = (0.0, 1.0, 0.0)
CUTS = {"no legs": np.s_[:64], "legs alone": np.s_[60:], "nobody": np.s_[:, :50]}  # of SMALL
RATE, LAG = 30, 8  # samples a second; and how many the agent begins after its command


def kinds_of(positions, skeleton):
    """For each of (samples, bones, 3), scaled to the reference body and blurred by 0.25 s."""
    hips = positions[:, HIPS] * REFERENCE.leg_length / skeleton.leg_length
    velocity = np.gradient(hips, 1 / RATE, axis=0)
    head = positions[:, HEAD, 1] / skeleton.rest[HEAD, 1]
    hand = (positions[:, list(HAND), 1] - positions[:, list(UPPER_ARM), 1]).max(axis=1)
    trunk = positions[:, HEAD] - positions[:, HIPS]
    lean = np.arctan2(np.hypot(*trunk[:, ::2].T), trunk[:, 1])
    rows = np.column_stack([np.hypot(*velocity[:, ::2].T), abs(velocity[:, 1]), head, hand, lean])
    speed, bounce, head, hand, lean = gaussian_filter1d(rows, RATE / 4, axis=0, mode="nearest").T
    bends = (head < 0.8) | ((lean > 0.5) & (speed < 0.35))
    rules = [bends, speed > 2.2, bounce > 0.42, speed > 0.35, hand > -0.1]
    return np.select(rules, [4, 2, 3, 1, 5], 0)


def clutter(random, things):
    picture = np.full((SIZE[1], SIZE[0], 3), random.uniform(90, 200, 3), np.uint8)
    for _ in range(things):
        colour = (random.uniform(40, 220) + random.normal(0, 30, 3)).clip(0, 255).tolist()
        corner = random.integers(0, SIZE)
        other = (corner + random.integers(-60, 60, 2)).tolist()
        if (shape := random.integers(3)) == 2:
            cv2.circle(picture, corner.tolist(), int(random.integers(4, 25)), colour, -1)
        else:
            (cv2.rectangle, cv2.line)[shape](picture, corner.tolist(), other, colour, 4 * shape - 1)
    return cv2.GaussianBlur(picture, (0, 0), 0.8).astype(np.float32)


def poses_of(path, character, rate=RATE):
    clip = load_clip(path, skeleton=character.skeleton)
    seconds = np.arange(0.1, min(clip.times[-1] - 0.2, LONGEST), 1 / rate)
    frames = clip.first + np.round(seconds / clip.frame_time).astype(int)
    return [each[frames.clip(max=len(clip.hips) - 1)] for each in clip.in_world()]


def aim(camera, tall, positions, random, is_close):
    """Returns whether the picture has the whole body, for each sample."""

    def within(share):
        places = camera.project(positions.reshape(-1, 3)).reshape(len(positions), -1, 2)
        return (abs(places / SIZE - 0.5) < share).all(axis=(1, 2))

    yaw, (low, high) = random.uniform(0, math.tau), np.percentile(positions[:, HIPS], (0, 100), 0)
    camera.field_of_view = math.radians(20 if is_close else 35)
    target = (low + high) / 2 * (1, 0, 1) + (0, 0.6 * tall, 0)
    camera.look(target, yaw=yaw, pitch=random.uniform(0.03, 0.25), distance=2.5 * tall)
    if is_close:
        x, _, z = positions[-1, HIPS] - positions[0, HIPS]
        if math.hypot(x, z) > 1:
            yaw = (
                math.atan2(x, z) + random.choice([-1, 1]) * math.pi / 2 + random.uniform(-0.7, 0.7)
            )
        camera.look(target, yaw=yaw, distance=random.uniform(4.7, 7.0) * tall)
    while not (is_close or within(0.42).all()):
        camera.distance *= 1.05
    return within(0.47)


def film(view, character, path, random, outs, is_close):
    """In each room. Returns the kind in each sample, or -1 while they are not wholly in view."""
    camera, tall, fps = view.camera, character.skeleton.rest[HEAD, 1], FPS[is_close]
    positions = poses_of(path, character)[0]
    is_whole = aim(camera, tall, positions, random, is_close)
    truth = np.where(is_whole, kinds_of(positions, character.skeleton), -1)
    if all(out.exists() for out in outs):
        return truth
    positions, orientations = poses_of(path, character, fps)
    pixels_a_metre = SIZE[1] / (2 * camera.distance * math.tan(camera.field_of_view / 2))
    is_small = (random.random() < 0.5 and tall * pixels_a_metre > SIZE[1] / 3) or is_close
    cloth, has_coat = random.choice([1.0, random.uniform(0.2, 0.5)]), random.random() < 1 / 3

    def render(bodies):
        view.draw(bodies)
        return np.asarray(view.screenshot().convert("RGB"), np.float32)

    empty, rooms = render([]), [clutter(random, things) for things in ROOMS.values()]
    phases, shake, size = random.uniform(0, math.tau, 2), np.zeros(2), SMALL if is_small else SIZE
    videos = [[] for _ in rooms]
    for sample in range(len(positions)):
        seen = render([(character, Pose(positions[sample], orientations[sample], BLANK_FACE))])
        keyed = (seen[..., 1] > 2 * np.maximum(seen[..., 0], seen[..., 2]) + 40)[..., None]
        joints = camera.project(positions[sample])
        head = np.zeros(SIZE[::-1], np.uint8)
        cv2.circle(head, joints[HEAD].astype(int).tolist(), int(0.17 * pixels_a_metre), 1, -1)
        body = np.where(head[..., None], seen, seen * cloth)
        zoom, light = 1 + (ZOOM, EXPOSURE) * np.sin(phases + sample / fps * np.array([1, 1.5]))
        shake = 0.7 * shake + random.normal(0, SHAKE, 2)
        moved = cv2.getRotationMatrix2D((SIZE[0] / 2, SIZE[1] / 2), 0, zoom)
        moved[:, 2] += shake
        for room, video in zip(rooms, videos, strict=True):
            picture = np.where(keyed, room * (seen[..., 1] / empty[..., 1])[..., None], body)
            if has_coat:
                hem = cv2.convexHull(joints[[*UPPER_ARM, *UPPER_LEG, *LOWER_LEG]].astype(np.int32))
                cv2.fillPoly(picture, [hem], COAT)
                cv2.polylines(picture, [hem], True, COAT, max(int(0.14 * pixels_a_metre), 1))
            picture = cv2.warpAffine(picture, moved, SIZE, borderMode=cv2.BORDER_REFLECT)
            picture = cv2.resize(picture, size, None, 0, 0, cv2.INTER_AREA)
            picture = picture * light + NOISE * random.standard_normal(picture.shape, np.float32)
            if is_small:
                picture[:] = picture.mean(axis=2, keepdims=True)
            video.append(picture.clip(0, 255).astype(np.uint8))
    for out, video in zip(outs, videos, strict=True):
        compress(video, fps, out)
    return truth


def compress(pictures, fps, out):
    with av.open(out, "w") as container:
        stream = container.add_stream("mpeg4", fps, options={"qmin": QUANTISER, "qmax": QUANTISER})
        stream.height, stream.width = pictures[0].shape[:2]
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        container.mux(stream.encode())


def played(people, motions, samples):
    """The kinds that Ren acts out. This is `mimic`, with the person already tracked."""
    stage, graph, positions = shosa.Stage(), graph_of(motions, exercises=True), []
    agent, path = stage.add_agent("ren"), timed(graph, matched(graph, people))
    stage.submit(commands.BeginPerformance("ren", motions, exercises=True))
    stage.submit(commands.Enact("ren", path))
    for _ in range(LAG + samples):
        stage.step(1 / RATE)
        positions.append(agent.positions)
    return kinds_of(np.array(positions[LAG:]), character_named("ren").skeleton)


def taken_for_whole(video):
    """For each cut: the looks in which the tracker sees a whole person, and all the looks."""
    shots, counts = list(Video(video).shots()), []
    for cut in CUTS.values():
        own = (Shot(picture[cut].copy(), seconds) for picture, seconds in shots)
        wholes = [bool(person and person.is_whole) for _, person in tracked(own, FORESIGHT)]
        counts.append((sum(wholes), len(wholes)))
    return counts


def report(title, counts):
    print(f"\n{title}\n{'filmed':8}{'seconds':>8}" + "".join(f"{kind:>8}" for kind in KINDS))
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    for kind, row, share in zip(KINDS, counts, shares, strict=True):
        print(f"{kind:8}{row.sum() / RATE:8.1f}" + "".join(f"{each:8.0%}" for each in share))
    print(f"right: {counts.trace() / counts.sum():.1%} of {counts.sum() / RATE:.0f} s")
    print(f"always the commonest kind: {counts.sum(axis=1).max() / counts.sum():.1%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--set", choices=SETS, default="report")
    parser.add_argument("--seed", type=int, default=97, help="of the cameras, clothes and rooms")
    parser.add_argument("--characters", nargs="+", default=["hana"])
    parser.add_argument("--keep", type=Path, help="a folder in which the videos are kept")
    given = parser.parse_args()
    files, parts = sorted(given.folder.rglob("*.*")), SETS[given.set].split()
    filmed = [next(file for file in files if part in file.name) for part in parts]
    accad = tuple(str(file) for file in files if file.match("Male1_*.bvh") and file not in filmed)
    graphs = {"synthetic takes": (), "ACCAD": accad}
    characters = itertools.cycle([character_named(each) for each in given.characters])
    counts, costs = np.zeros((len(graphs), len(ROOMS), len(KINDS), len(KINDS)), int), []
    cuts = np.zeros((len(CUTS), 2), int)
    with tempfile.TemporaryDirectory() as scratch, View(SIZE, offscreen=True) as view:
        view.show_scene(replace(load_scene("floor"), backdrop=Backdrop(KEY, KEY, grid=False)))
        for index, (path, is_close) in enumerate(itertools.product(filmed, (False, True))):
            character, random = next(characters), np.random.default_rng([given.seed, index])
            folder, name = given.keep or Path(scratch), f"{index}-{path.stem}" + "-close" * is_close
            videos = [folder / f"{name}-{room}.mp4" for room in ROOMS]
            truth = film(view, character, path, random, videos, is_close)
            for room, video in enumerate(videos):
                began, people = time.process_time(), list(tracked(Video(video).shots(), FORESIGHT))
                costs.append((time.process_time() - began) / (len(truth) / RATE))
                print(f"{video.stem:60} {character.name:32}", end="")
                for motions, own in zip(graphs.values(), counts[:, room], strict=True):
                    found = played(people, motions, len(truth))[truth >= 0]
                    np.add.at(own, (truth[truth >= 0], found), 1)
                    print(f"{(truth[truth >= 0] == found).mean():6.0%}", end="")
                print(flush=True)
            if is_close and np.isin(truth, [KINDS.index("stand"), KINDS.index("wave")]).all():
                cuts += taken_for_whole(videos[0])

    counts[1, :, KINDS.index("wave")] = 0  # ACCAD has none
    for (name, room), own in zip(itertools.product(graphs, ROOMS), np.vstack(counts), strict=True):
        report(f"{name}, {room}", own)
    for name, (wholes, looks) in zip(CUTS, cuts, strict=True):
        print(
            f"\n{name}: taken for a whole person in {wholes / looks:.1%} of {looks} looks", end=""
        )
    print(f"\ntracking takes {np.median(costs):.2f} of the video's length")


if __name__ == "__main__":
    main()
