"""Time and peak memory of building each walker that plays clips, and its cost for each frame.

python benchmarks/walkers.py [--minutes 2 20] [--motions PATH ...]

The clips, by default the synthetic takes, are repeated with a little noise to fill the minutes.
"""

import argparse
import itertools
import os
import tempfile
import time
import tracemalloc

import numpy as np

from shosa.anim.base_pose import BASE_POSE
from shosa.locomotion.clips import rows, ways
from shosa.locomotion.clips.database import LocomotionDatabase
from shosa.locomotion.kinds import WALKERS
from shosa.locomotion.spec import clip_files
from shosa.motion.gait import Gait
from shosa.motion.ground import Ground
from shosa.motion.jit import records
from shosa.motion.skeleton import REFERENCE

BAKES = {"graph": ways.graph_way, "coarse-graph": ways.graph_way, "matching": ways.matching_way}
BODIES, FRAMES, RATE, GOAL_EVERY = 100, 660, 33, 66


def filled(database, minutes):
    ends = np.unique(database.last)[: database.clips] + 1
    rng, tracks = np.random.default_rng(0), []
    for track in itertools.cycle(np.split(database.rows, ends)[:-1]):
        if sum(map(len, tracks)) >= minutes * 60 * rows.RATE:
            return LocomotionDatabase(tracks, database.synthetic)
        tracks.append(track * rng.normal(1, 0.02, rows.CHANNELS))


def microseconds(way):
    """For one body's frame, with a new goal every two seconds."""
    walker, base_poses = way.walker(Ground()), records(BODIES, BASE_POSE)
    for slot in range(BODIES):
        walker.add(slot, REFERENCE, (50.0 * slot, 0.0), 0.0, Gait())
    walker.advance(0.0, base_poses)
    rng, began = np.random.default_rng(0), time.process_time()
    for frame in range(FRAMES):
        if frame % GOAL_EVERY == 0:
            for slot, (x, z) in enumerate(rng.uniform(-5, 5, (BODIES, 2)).tolist()):
                walker.go_to(slot, 50.0 * slot + x, z)
        walker.advance(frame / RATE, base_poses)
    return 1e6 * (time.process_time() - began) / (BODIES * FRAMES)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, nargs="+", default=[2, 20])
    parser.add_argument("--motions", nargs="+", default=[])
    options = parser.parse_args()
    source = ways.database_of(clip_files(options.motions))
    for minutes, (name, bake) in itertools.product(options.minutes, BAKES.items()):
        database = filled(source, minutes)
        settings = {key: each.usual for key, each in WALKERS[name].parameters.items()}
        with tempfile.TemporaryDirectory() as os.environ["SHOSA_CACHE"]:  # nothing is baked yet
            tracemalloc.start()
            began = time.perf_counter()
            way = bake(database, settings)
            seconds, peak = time.perf_counter() - began, tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        print(
            f"{name:13}{minutes:4g} min {len(database.rows):6} frames  built in {seconds:5.1f} s, "
            f"{peak / 1e6:4.0f} MB at the peak; {microseconds(way):5.1f} µs a frame",
            flush=True,
        )


if __name__ == "__main__":
    main()
