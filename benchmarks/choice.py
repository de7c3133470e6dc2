"""What directing by choice costs a frame, beside walking, and how well the feet are held.

python benchmarks/choice.py [--scene S] [--motions PATH ...]

An agent picks at random every 1 to 7 s. Times are the processor's, so other work does not count.
"""

import argparse
import os
import tempfile
import time
from collections import Counter

import numpy as np

import shosa
from shosa.actions.graph.repertoire import graph_of
from shosa.motion.skeleton import TOES

RATE, PICKS = 60, 60


def trial(scene, begin, pick):
    """Each step's milliseconds, and the speeds of the balls of planted feet."""
    stage, random = shosa.Stage(scene), np.random.default_rng(0)
    agent = stage.add_agent("hana", at=stage.scene.cast[0].at, facing=stage.scene.cast[0].facing)
    begin(agent)
    costs, balls, planted = [], [], []
    for _ in range(PICKS):
        pick(agent, random)
        for _ in range(random.integers(RATE, 7 * RATE)):
            began = time.thread_time()
            stage.step(1 / RATE)
            costs.append(1000 * (time.thread_time() - began))
            balls.append(agent.positions[list(TOES), ::2])
            planted.append(stage._simulation.cast.base_poses[0].planted > 0)
    speeds, planted = RATE * np.linalg.norm(np.diff(balls, axis=0), axis=2), np.array(planted)
    return np.array(costs[RATE:]), speeds[planted[1:] & planted[:-1]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scene", default="floor")
    parser.add_argument("--motions", nargs="+", default=[])
    given, counts, names = parser.parse_args(), Counter(), Counter()

    def choose(agent, random):
        counts[len(agent.choices)] += 1
        names.update(choice.name for choice in agent.choices)
        if agent.choices:
            agent.choose(random.integers(len(agent.choices)))

    walking = trial(given.scene, lambda _: None, lambda a, r: a.go_to(*r.uniform(-3, 3, 2)))
    with tempfile.TemporaryDirectory() as os.environ["SHOSA_CACHE"]:
        began = time.process_time()
        graph = graph_of(given.motions)
        print(f"built in {time.process_time() - began:.1f} s: {len(graph.live):,} frames")
        choosing = trial(given.scene, lambda agent: agent.offer_choices(given.motions), choose)
    for name, (costs, slips) in (("walking", walking), ("choosing", choosing)):
        usual, worst = np.median(costs), np.percentile(costs, 99.9)
        print(
            f"{name:9} median {usual:.2f} ms ({usual / np.median(walking[0]):.0f}× walking), "
            f"99.9th percentile {worst:.1f} ms; planted feet move {100 * slips.mean():.1f} cm/s"
        )
    print("choices at a pick:", dict(sorted(counts.items())), "\noffered:", dict(names))


if __name__ == "__main__":
    main()
