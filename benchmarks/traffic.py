"""How agents get through doors and corridors, on seeded floors.

python benchmarks/traffic.py [--cases 40] [--seed 0] [--run 0] [--walkers steps mixed ...]

A case is a wall with one opening, 0.7 to 1.8 m wide and 0.12 to 4 m deep. Two to ten agents cross
it from either side, to goals at least 0.7 m apart. In half the cases an idle agent stands in it.
"""

import argparse
import math
import random
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import pdist

import shosa
from shosa.locomotion.kinds import WALKERS

RATE, LONGEST = 10, 150  # Hz, and s
HALF_WIDTH, ROOM_DEPTH = 4.0, 4.5  # m
THERE = 0.3  # m from a goal


class Case(NamedTuple):
    width: float
    depth: float
    errands: list  # of a start and a goal, which are the same for an idle agent


class Result(NamedTuple):
    track: np.ndarray  # (frames, agents, 2)
    events: list
    short: int  # agents who ended away from their goals
    closest: float  # m between two pelvises
    clearance: float  # m from a pelvis to the wall


def seeded(seed):
    luck = random.Random(seed)
    width, depth = luck.choice((0.7, 0.7, 0.9, 1.2, 1.5, 1.8)), luck.choice((0.12, 0.12, 1.0, 4.0))
    idle = [(0.0, luck.uniform(-depth, depth) / 2)] * (luck.random() < 0.5)
    starts, goals = [*idle], [*idle]

    def place(side, taken):
        while True:
            x, z = luck.uniform(-2.5, 2.5), side * (depth / 2 + luck.uniform(0.6, 3.5))
            if all(math.dist((x, z), each) > 0.7 for each in taken):
                return x, z

    for _ in range(luck.randint(2, 10)):
        side = luck.choice((-1, 1))
        starts.append(place(side, starts))
        goals.append(place(-side, goals))
    return Case(width, depth, list(zip(starts, goals, strict=True)))


def staged(case, walker="steps"):
    """The stage and its agents, who have not been sent off yet."""
    length, far = HALF_WIDTH - case.width / 2, case.depth / 2 + ROOM_DEPTH
    text = f"format = 1\n[bounds]\nx = [{-HALF_WIDTH}, {HALF_WIDTH}]\nz = [{-far}, {far}]\n"
    for x in (length / 2 - HALF_WIDTH, HALF_WIDTH - length / 2):
        text += f'[[prop]]\nkind = "wall"\nat = [{x}, {case.depth / 2}]\n'  # of its front face
        text += f"size = [{length}, 2.2, {case.depth}]\n"
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "door.toml").write_text(text, encoding="utf-8")
        stage = shosa.Stage(path)
    kinds = list(WALKERS) if walker == "mixed" else [walker]
    return stage, [
        stage.add_agent(f"a{n}", at=at, facing=math.pi * (at[1] > 0), walker=kinds[n % len(kinds)])
        for n, (at, _) in enumerate(case.errands)
    ]


def send(case, agents):
    pairs = zip(agents, case.errands, strict=True)
    return {agent.go_to(*goal) for agent, (start, goal) in pairs if start != goal}


def watch(case, stage, agents, walks):
    """Until these walks have ended, and nobody has moved for two seconds."""
    track, events = [], []
    while len(track) < LONGEST * RATE:
        events += stage.step(1 / RATE)
        track.append([agent.positions[0, ::2].copy() for agent in agents])
        is_still = len(track) > 2 * RATE and np.ptp(track[-2 * RATE :], axis=0).max() < 0.06
        if is_still and walks <= {each.action for each in events if each.kind == "arrived"}:
            break
    track = np.array(track)
    short = np.hypot(*(track[-1] - [goal for _, goal in case.errands]).T) > THERE
    outside = case.width / 2 - abs(track[..., 0]), abs(track[..., 1]) - case.depth / 2
    clearance = np.hypot(*np.maximum(outside, 0)).min()
    return Result(track, events, short.sum(), min(pdist(each).min() for each in track), clearance)


def run(case, walker="steps", **adverbs):
    stage, agents = staged(case, walker)
    for agent in agents if adverbs else ():
        agent.set_adverbs(**adverbs)
    return watch(case, stage, agents, send(case, agents))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--walkers", nargs="+", default=[*WALKERS, "mixed"])
    parser.add_argument("--run", type=float, default=0.0, help="the adverb, for everyone")
    given = parser.parse_args()
    print("| Walker | Agents | Short | Seconds each | Closest, m | Nearest the wall, m |")
    for walker in given.walkers:
        seeds = range(given.seed, given.seed + given.cases)
        results = [run(seeded(seed), walker, run=given.run) for seed in seeds]
        agents = sum(each.track.shape[1] for each in results)
        seconds = sum(max(event.time for event in each.events) for each in results) / agents
        failed = [seed for seed, each in zip(seeds, results, strict=True) if each.short]
        print(
            f"| `{walker}` | {agents} | {sum(each.short for each in results)} | {seconds:.1f} "
            f"| {min(each.closest for each in results):.2f} "
            f"| {min(each.clearance for each in results):.2f} |",
            *(["short in seeds", *failed] if failed else []),
            flush=True,
        )


if __name__ == "__main__":
    main()
