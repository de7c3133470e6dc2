"""How well each walker's feet keep to rough ground, as it goes to random places.

python benchmarks/terrain.py [--scene terrain] [--walks 60] [--seed 0] [--run 0]
    [--motions PATH ...]

All is measured from the drawn joints at 60 Hz. A sole is its heel, its ball and its tip.
"""

import argparse

import numpy as np
from scipy.ndimage import minimum_filter1d

import shosa
from shosa.locomotion.kinds import WALKERS
from shosa.locomotion.steps.proportions import HEEL_BEHIND, TOE_LENGTH
from shosa.motion import quaternions
from shosa.motion.skeleton import FOOT, HIPS, TOES

RATE = 60
LONGEST_WALK = 90  # s
SETTLED = 5  # frames about one in which a foot is planted, for it to count as standing
SUNK = 0.02  # m into the ground, for a frame to count


def film(stage, agent, goals):
    """Walk to each. Returns the joints, their orientations, the contacts, and each miss."""
    cast, frames, misses = stage._simulation.cast, [], []
    for goal in goals:
        agent.go_to(*goal)
        end = stage.probe.agent(agent.name).goal[:2]
        for _ in range(LONGEST_WALK * RATE):
            events = stage.step(1 / RATE)
            frames.append((*cast.pose(0)[:2], cast.base_poses["planted"][0].copy()))
            if any(event.kind == "arrived" for event in events):
                break
        misses.append(np.hypot(*(agent.positions[HIPS, ::2] - end)))
    return *map(np.array, zip(*frames, strict=True)), np.array(misses)


def soles(joints, orientations, skeleton):
    """(frames, 2, 3, 3)"""
    ankle, ball = skeleton.rest[[FOOT[0], TOES[0]], 1]
    parts = (FOOT, (0, -ankle, -HEEL_BEHIND)), (TOES, (0, -ball, 0)), (TOES, (0, -ball, TOE_LENGTH))
    points = [
        joints[:, bones] + quaternions.rotate(orientations[:, bones], np.array(offset))
        for bones, offset in parts
    ]
    return np.stack(points, axis=2)


def depth_in(rectangles, points):
    """How far inside the rectangles (x, z) points are; outside, minus how far from them."""
    depths = [np.full(points.shape[:-1], -np.inf)]
    for x, z, half_width, half_depth, facing in rectangles:
        local = (points[..., 1] - z + 1j * (points[..., 0] - x)) * np.exp(-1j * facing)
        out = np.array([abs(local.real) - half_depth, abs(local.imag) - half_width])
        depths.append(-np.hypot(*np.maximum(out, 0)) - np.minimum(out.max(axis=0), 0))
    return np.max(depths, axis=0)


def measure(scene, walker, walks, seed, motions=None, character="hana", run=0.0):
    stage = shosa.Stage(scene)
    ground, at = stage.scene.ground, stage.scene.cast[0].at
    agent = stage.add_agent("one", character=character, at=at, walker=walker, motions=motions)
    agent.set_adverbs(run=run)
    goals = np.random.default_rng(seed).uniform(ground.bounds[:2], ground.bounds[2:], (walks, 2))
    joints, orientations, planted, misses = film(stage, agent, goals)
    points = soles(joints, orientations, stage._simulation.cast.members["one"].character.skeleton)
    under = ground.heights(points[..., ::2])
    above = points[..., 1] - under
    stands = minimum_filter1d(planted, SETTLED, axis=0) > 0
    along = np.hypot(*np.moveaxis(points[:, :, 2, ::2] - points[:, :, 0, ::2], -1, 0))
    astride = np.ptp(under, axis=2) > 0.5 * along + 0.01  # more than the steepest slope
    speeds = np.linalg.norm(np.diff(points[..., ::2], axis=0), axis=-1) * RATE
    legs = joints[:, [*FOOT, *(bone - 1 for bone in FOOT)]]
    return {
        "minutes": len(joints) / RATE / 60,
        "miss m": misses.max(),
        "nearest obstacle m": -depth_in(ground.obstacles, joints[:, HIPS, ::2]).max(),
        "stance: sunk cm": -100 * above[stands].min(),
        "afloat cm": 100 * np.percentile(above.min(axis=2)[stands], 99.9),
        "astride %": 100 * astride[stands].mean(),
        "in a hole %": 100 * (depth_in(ground.holes, points[..., ::2])[stands] > 0).mean(),
        "frames sunk %": 100 * (above.min(axis=(1, 2)) < -SUNK).mean(),
        "slip cm/s": 100 * speeds.min(axis=(1, 2))[(planted[1:] & planted[:-1]).any(axis=1)].mean(),
        "pelvis m/s²": abs(np.diff(joints[::2, HIPS, 1], 2)).max() * (RATE / 2) ** 2,
        "legs m/s²": np.linalg.norm(np.diff(legs[::2], 2, axis=0), axis=-1).max() * (RATE / 2) ** 2,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scene", default="terrain")
    parser.add_argument("--walks", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--character", default="hana")
    parser.add_argument("--motions", nargs="+")
    parser.add_argument("--run", type=float, default=0.0)
    options = vars(parser.parse_args())
    for name, kind in WALKERS.items():
        if kind.plays_clips or not options["motions"]:
            figures = measure(walker=name, **options)
            print(f"{name:13}", *(f"{key} {value:.2f}" for key, value in figures.items()), sep="  ")


if __name__ == "__main__":
    main()
